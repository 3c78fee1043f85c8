// Who we are to AWS, in which region, and where its services answer.
#pragma once

#include <mutex>

#include "cloud/aws/credentials.h"

namespace rp::cloud {

// What the command line or the pipeline says. Empty leaves it to the environment and the profile.
struct AccountChoices {
  std::string profile;
  std::string region;
  std::string endpoint;
};

struct Endpoint {
  std::string scheme;
  std::string host;  // With its port.
  std::string path;  // Encoded; it comes before each request's own.
  std::string signing_region;
};

class Account {
 public:
  explicit Account(const AccountChoices& choices);

  const std::string& region() const { return region_; }
  // The second field of an ARN.
  std::string partition() const;
  // Of "s3", "lambda", "iam" or "sts".
  Endpoint endpoint(const std::string& service) const;
  Endpoint bucket_endpoint(const std::string& bucket) const;
  std::string ca_bundle() const { return profile_.get("AWS_CA_BUNDLE", "ca_bundle"); }
  uint64_t max_attempts() const;

  // Looked up on first use, and again shortly before they expire.
  Credentials credentials() const;

 private:
  std::string configured_url(const std::string& service) const;

  Profile profile_;
  std::string region_;
  std::string endpoint_;
  mutable std::mutex mutex_;
  mutable std::optional<Credentials> credentials_;
};

}  // namespace rp::cloud
