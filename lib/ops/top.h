// The highest or lowest few records.
#pragma once

#include "ops/sorter.h"

namespace rp {

// From --key, --number, --by and --lowest. Throws UsageError.
Ranking top_ranking(const Options& options, FieldSet& fields);

// Writes the best records first. Ties go to the earlier record, and groups come in key order.
void top(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
