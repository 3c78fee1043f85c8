// Adding fields to a record without taking it apart.
#pragma once

#include "base/utf8.h"
#include "scan/reader.h"

namespace rp {

// Appends a row as a JSON object without its closing brace. Throws Error if it is no object.
inline void open_object(const Reader& reader, Sieve& sieve, uint32_t row, Buffer& out) {
  const size_t start = out.size();
  sieve.append_json(row, out);
  const auto drop_spaces = [&] {
    while (is_space(out.end()[-1])) out.truncate(out.size() - 1);
  };
  drop_spaces();
  if (out.end()[-1] != '}') {
    throw Error(printable(reader.pieces()[sieve.position(row).piece].name), ": the record ",
                printable(characters(out.view().substr(start), 0, 60)),
                " is not an object, so it has no fields to change");
  }
  out.truncate(out.size() - 1);
  drop_spaces();
}

// Appends text that starts with `"name":` to an open object.
inline void add_member(Buffer& object, std::string_view member) {
  if (object.end()[-1] != '{') object.append(',');
  object.append(member);
}

}  // namespace rp
