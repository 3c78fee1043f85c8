// Messages on standard error.
#pragma once

#include <cerrno>
#include <cstdio>

#include "base/text.h"

namespace rp {

// Writes "program: message" as one line, so that parallel jobs do not interleave.
template <class... Parts>
void report(const Parts&... parts) {
  const std::string line = cat(program_invocation_short_name, ": ", parts..., '\n');
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace rp
