// Messages for people.
#pragma once

#include <cerrno>
#include <cstdio>

#include "base/error.h"

namespace rp {

// Writes "program: message" as one line, so that parallel jobs do not interleave.
template <class... Parts>
void report(const Parts&... parts) {
  const std::string line = cat(program_invocation_short_name, ": ", parts..., '\n');
  std::fwrite(line.data(), 1, line.size(), stderr);
}

// Writes to standard output at once, so that it keeps its place among what child processes print.
template <class... Parts>
void print(const Parts&... parts) {
  const std::string text = cat(parts...);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_errno("standard output");
  }
}

}  // namespace rp
