// `rp-s3sync deploy` and `undeploy`. Either can be run again after a failure.
#pragma once

#include "cloud/lambda/console.h"
#include "cloud/lambda/deployment.h"
#include "cloud/lambda/package.h"

namespace rp::cloud {

void deploy(const Console& console, const Deployment& deployment, const Package& package);
// Removes what the bucket's record lists. False if there is no record.
bool undeploy(const Console& console, const Deployment& deployment);

}  // namespace rp::cloud
