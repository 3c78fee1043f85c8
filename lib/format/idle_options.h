// Options that describe another format than the one being read.
#pragma once

#include <set>

#include "format/format.h"

namespace rp {

// A warning for each of `options` that applies to none of `formats`.
Strings idle_options(const Options& options, const std::set<const Format*>& formats);

}  // namespace rp
