// Reading text that is not UTF-8.
#pragma once

#include "io/source.h"

namespace rp {

// Delivers `source` as UTF-8. `encoding` is any name that iconv knows.
SourcePtr transcode(SourcePtr source, const std::string& encoding, const std::string& name);

}  // namespace rp
