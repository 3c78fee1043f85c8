// The AWS CLI's settings: environment variables, and a profile in ~/.aws/config and credentials.
#pragma once

#include <map>

#include "io/process.h"

namespace rp::cloud {

class Profile {
 public:
  // An empty `chosen` means $AWS_PROFILE, else "default". Throws if a named profile is missing.
  explicit Profile(const std::string& chosen);

  const std::string& name() const { return name_; }
  // Whether the user named it to us, which puts it before credentials in the environment.
  bool chosen() const { return chosen_; }
  // Empty if it is not set. A nested setting is "s3.addressing_style".
  std::string get(const std::string& key) const;
  // The environment variable if that is set, else the profile's setting.
  std::string get(const std::string& variable, const std::string& key) const;

 private:
  std::string name_;
  bool chosen_;
  std::map<std::string, std::string> settings_;
};

}  // namespace rp::cloud
