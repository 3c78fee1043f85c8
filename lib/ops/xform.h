// Computing, renaming and choosing fields.
#pragma once

#include "scan/reader.h"

namespace rp {

// Throws UsageError unless the options set, rename, fields and drop make sense.
void check_xform(const Options& options);

// Writes JSON lines. Without the option fields, `reader` must check records in full.
void xform(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
