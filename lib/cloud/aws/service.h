// Signed calls to one AWS service, tried again with back-off while the failure is transient.
#pragma once

#include "cloud/aws/account.h"
#include "cloud/aws/refusal.h"

namespace rp::cloud {

struct Call {
  std::string subject;  // What an error message begins with.
  std::string method = "GET";
  std::string path;  // Not encoded.
  Query query;
  Headers headers;
  std::string_view text;     // A body that is signed,
  std::optional<Body> data;  // or one that a checksum among the headers protects.
  Receiver receiver;
};

class Service {
 public:
  Service(const Account& account, std::string name, Endpoint endpoint)
      : account_(account), name_(std::move(name)), endpoint_(std::move(endpoint)) {}
  Service(const Account& account, const std::string& name)
      : Service(account, name, account.endpoint(name)) {}

  // Throws Refusal for an error response.
  HttpResponse call(const Call& call) const;
  // Nothing if what the call names does not exist.
  std::optional<HttpResponse> call_if_found(const Call& call) const;
  std::string url(const Call& call) const;

 private:
  std::string path(const Call& call) const;
  HttpResponse attempt(const Call& call) const;

  const Account& account_;
  std::string name_;
  Endpoint endpoint_;
};

// Sleeps for a random time whose bound doubles with each failure, counted from 1.
void back_off(uint64_t failures);

}  // namespace rp::cloud
