// What Lambda allows.
#pragma once

#include "base/size.h"

namespace rp::cloud {

constexpr uint64_t kLeastMemory = 128;  // In MB.
constexpr uint64_t kMostMemory = 10'240;
constexpr uint64_t kLongestTimeout = 900;  // In seconds.
constexpr uint64_t kScratchSpace = 10'240 * kMiB;
constexpr uint64_t kLargestPackage = 250 * kMiB;  // Unzipped.

}  // namespace rp::cloud
