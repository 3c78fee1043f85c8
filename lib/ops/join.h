// Joining records with the rows of a lookup file, in the order of the input.
#pragma once

#include "ops/lookup.h"
#include "scan/reader.h"

namespace rp {

// Throws UsageError unless the options of a join make sense.
void check_join(const Options& options);

// By the options key, as-text, left and anti. Writes JSON lines. Unless the lookup lists its names,
// `reader` must check records in full.
void join(Reader& reader, Lookup& lookup, const Options& options, Sink& out);

}  // namespace rp
