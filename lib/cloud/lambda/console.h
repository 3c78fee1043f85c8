// The calls of `deploy` and `undeploy`. A dry run prints each, and sends only those that read.
#pragma once

#include <nlohmann/json.hpp>

#include "cloud/aws/bucket.h"

namespace rp::cloud {

class Console {
 public:
  Console(const Account& account, const Bucket& bucket, bool dry_run)
      : account(account), bucket(bucket), dry_run(dry_run) {}

  // These take the API's name for the action. They give nothing if what it names does not exist,
  // or if it was not sent.
  std::optional<HttpResponse> s3(std::string_view action, const Call& call) const;
  std::optional<HttpResponse> iam(const std::string& action, Query parameters) const;
  std::optional<nlohmann::json> lambda(std::string_view action, std::string method,
                                       std::string path, const nlohmann::json& body = {}) const;

  // Prints a call if this is a dry run.
  void show(std::string_view action, const Service& service, const Call& call) const;

  const Account& account;
  const Bucket& bucket;
  const bool dry_run;

 private:
  std::optional<HttpResponse> send(std::string_view action, const Service& service,
                                   Call call) const;
};

// A new role or permission takes some seconds to spread. Until it has, `change` is refused with a
// message that holds `phrase`.
void when_allowed(std::string_view phrase, const std::function<void()>& change);

}  // namespace rp::cloud
