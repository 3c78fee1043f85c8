// The bucket notifications that start the functions.
#pragma once

#include "cloud/lambda/console.h"
#include "cloud/lambda/deployment.h"

namespace rp::cloud {

// Makes these functions, given as ARNs by name, the deployment's only ones with a trigger. The
// bucket's other notifications stay.
void set_triggers(const Console& console, const Deployment& deployment,
                  const std::map<std::string, std::string>& functions);

}  // namespace rp::cloud
