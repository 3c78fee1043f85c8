// Finding the file, or the value of a field, that scores highest.
#pragma once

#include "scan/reader.h"

namespace rp {

// The options of the collation that scores the candidates, from --key, --by and --find.
// Throws UsageError.
Options as_collation(const Options& options);

// Writes {"key":…,"score":…} for the winner; nothing if no record has a score. A tie goes to the
// first key in sorting order. --partial and --merge are as for collate().
void match(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
