// Which files a pipeline reads.
#pragma once

#include "base/options.h"
#include "io/walk.h"

namespace rp {

struct FoundInputs {
  FoundFiles files;       // Ordered by path.
  size_t root_size = 0;   // A path without this many bytes is relative to the data directory.
  std::string directory;  // That of the data, or of its pattern. Empty if `data` is one file.
  Strings left_out;       // Those at `never` that would have been inputs.
};

// By the settings data, include, exclude, input_name, sample_input and sample_bucket. The files at
// `never` are left out. Throws Error if there is no input.
FoundInputs find_inputs(const Options& settings, const Strings& never, size_t threads);

}  // namespace rp
