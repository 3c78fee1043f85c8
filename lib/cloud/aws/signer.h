// AWS Signature Version 4.
#pragma once

#include "cloud/aws/credentials.h"
#include "cloud/aws/http.h"

namespace rp::cloud {

struct Signable {
  std::string_view method;
  std::string_view path;  // Encoded, as it is sent.
  const Query& query;
  std::string_view payload_hash;
  std::string_view service;
  std::string_view region;
  time_t time;
};

// Adds the date, any session token and the authorization to `headers`, which must hold the host.
// All of them are signed.
void sign(const Signable& request, const Credentials& credentials, Headers& headers);

}  // namespace rp::cloud
