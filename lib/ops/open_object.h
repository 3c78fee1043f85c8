// Adding fields to a record without taking it apart.
#pragma once

#include "scan/sieve.h"

namespace rp {

// Appends a row as a JSON object without its closing brace. The reader needs the option
// "objects".
inline void open_object(Sieve& sieve, uint32_t row, Buffer& out) {
  sieve.append_json(row, out);
  const auto drop_spaces = [&] {
    while (is_space(out.end()[-1])) out.truncate(out.size() - 1);
  };
  drop_spaces();
  out.truncate(out.size() - 1);
  drop_spaces();
}

// Appends text that starts with `"name":` to an open object.
inline void add_member(Buffer& object, std::string_view member) {
  if (object.end()[-1] != '{') object.append(',');
  object.append(member);
}

}  // namespace rp
