// Making, updating and removing one Lambda function.
#pragma once

#include "cloud/lambda/console.h"
#include "cloud/lambda/deployment.h"

namespace rp::cloud {

// Leaves the function ready to run the package in the bucket, and returns its ARN.
std::string provide_function(const Console& console, const Deployment& deployment,
                             const Function& function, const std::string& role);
void remove_function(const Console& console, const Deployment& deployment,
                     const Function& function);

}  // namespace rp::cloud
