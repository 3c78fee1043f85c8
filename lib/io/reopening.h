// Reading more files at once than the process may hold open.
#pragma once

#include <functional>

#include "io/source.h"

namespace rp {

// Whether so few descriptors are left above this file's that it should be closed between reads.
bool is_short_of_descriptors(const File& file);

// Delivers the bytes from `begin` to `end`, a stretch at a time. Stretches end at multiples of
// `step`, and `open(begin, end)` gives a source for each, which is read whole and dropped.
using OpenStretch = std::function<SourcePtr(uint64_t, uint64_t)>;
SourcePtr reopening_source(OpenStretch open, uint64_t begin, uint64_t end, uint64_t step);

}  // namespace rp
