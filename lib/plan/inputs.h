// Which files a pipeline reads.
#pragma once

#include "base/options.h"
#include "io/walk.h"

namespace rp {

struct FoundInputs {
  FoundFiles files;      // Ordered by path.
  size_t root_size = 0;  // A path without this many bytes is relative to the data directory.
};

// By the settings data, include, exclude, input_name, sample_input and sample_bucket. The files at
// `never` are left out. Throws Error if there is no input.
FoundInputs find_inputs(const Options& settings, const Strings& never, size_t threads);

}  // namespace rp
