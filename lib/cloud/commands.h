// The commands of rp-s3sync. A new one is a row in commands.cpp.
#pragma once

#include "base/options.h"

namespace rp::cloud {

// `operands` are the command's name and, optionally, the place.
void run_cloud_command(const Strings& operands, const Options& options);

}  // namespace rp::cloud
