// Finding credentials. No metadata service is ever asked, and no message holds a secret.
#pragma once

#include <ctime>
#include <optional>

#include "cloud/aws/profile.h"

namespace rp::cloud {

struct Credentials {
  std::string key_id;
  std::string secret;
  std::string token;
  std::optional<time_t> expires;
};

// From the environment, the profile's keys, or its credential_process. Throws if there are none.
Credentials find_credentials(const Profile& profile);

}  // namespace rp::cloud
