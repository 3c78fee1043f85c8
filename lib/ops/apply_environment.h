// The parameters that a program gets in its environment.
#pragma once

#include "base/options.h"

namespace rp {

// Settings for Launch::environment, from --param, --choose, --path and --depends. Of two with one
// name, the later in that order counts.
Strings environment_of(const Options& options);

}  // namespace rp
