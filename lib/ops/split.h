// Cutting inputs at record boundaries.
#pragma once

#include "scan/reader.h"

namespace rp {

constexpr uint64_t kDefaultChunkSize = 64 * kMiB;

// Writes a line of JSON for each range of each input, by --chunk-size or --parts.
void print_ranges(Reader& reader, const Options& options, Sink& out);

// Writes the records to numbered files in --dir, each valid on its own. With --names it writes all
// of --parts, even those that get no record.
std::vector<Written> write_chunks(Reader& reader, const Options& options);

}  // namespace rp
