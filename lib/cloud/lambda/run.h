// `rp-s3sync run`: push what is missing, run the rest on Lambda, and pull the result.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// `patience` is that of WatchSettings.
void run_on_lambda(const Account& account, const Bucket& bucket, const Variables& variables,
                   const MirrorSettings& settings, double patience);

}  // namespace rp::cloud
