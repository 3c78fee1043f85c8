// Records as CSV or TSV for spreadsheets.
#pragma once

#include "ops/columns.h"

namespace rp {

void write_delimited(Reader& reader, const Selection& selection, char delimiter, Sink& out);

}  // namespace rp
