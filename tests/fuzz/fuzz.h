// What the fuzzing targets share. Each takes any bytes, and aborts if a property does not hold.
#pragma once

#include <cstdlib>

#include "base/options.h"
#include "base/report.h"
#include "base/utf8.h"

namespace rp::fuzz {

inline void require(bool holds, std::string_view property, std::string_view evidence = "") {
  if (holds) return;
  report("broken: ", property, '\n', printable(evidence));
  std::abort();
}

inline void require_equal(std::string_view a, std::string_view b, std::string_view property) {
  if (a != b) require(false, property, cat(a, "   AGAINST   ", b));
}

// The bytes are a file that is read with these options.
void check_records(const Options& options, std::string_view text);
void check_json_document(std::string_view text);
void check_expression(std::string_view text);
// The bytes are a strftime format, a line feed and a time.
void check_time(std::string_view text);
void check_reply(std::string_view body);

}  // namespace rp::fuzz
