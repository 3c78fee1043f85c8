// Passing records through: what rp-grep, rp-parse and rp-combine do.
#pragma once

#include "scan/reader.h"

namespace rp {

// Writes the records that the reader keeps, in order, as one valid file.
void copy_records(Reader& reader, Sink& out);

}  // namespace rp
