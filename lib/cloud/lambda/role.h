// The IAM role that the functions run as.
#pragma once

#include "cloud/lambda/console.h"
#include "cloud/lambda/deployment.h"

namespace rp::cloud {

// The ARN of the deployment's `role`, or else of one that is made with only the rights it needs.
std::string provide_role(const Console& console, const Deployment& deployment);
// Removes the role that provide_role() made, if it did.
void remove_role(const Console& console, const Deployment& deployment);

// The account's number in an ARN.
std::string account_of(std::string_view arn);

}  // namespace rp::cloud
