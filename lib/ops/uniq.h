// One record for each key, in the order of the input.
#pragma once

#include "scan/reader.h"

namespace rp {

// By the options key and last.
void uniq(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
