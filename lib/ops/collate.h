// Grouping and aggregating.
#pragma once

#include "scan/reader.h"

namespace rp {

// Writes one record for each key, in the order of the keys. With --partial it writes the groups'
// states instead, and with --merge its inputs are such partial results.
void collate(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
