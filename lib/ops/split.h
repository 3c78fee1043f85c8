// Cutting inputs at record boundaries.
#pragma once

#include "scan/reader.h"

namespace rp {

constexpr uint64_t kDefaultChunkSize = 64 * kMiB;

// Writes a line of JSON for each range of each input, by --chunk-size or --parts.
void print_ranges(Reader& reader, const Options& options, Sink& out);

// Writes the records to numbered files in --dir, each valid on its own, and a line of JSON for
// each.
void write_chunks(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
