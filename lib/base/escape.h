// Spelling out the characters that mean something to another language.
#pragma once

#include "base/text.h"

namespace rp {

// `text` with `spell(c)` in place of each character that is in `special`.
template <class Spell>
std::string escape_each(std::string_view text, std::string_view special, Spell spell) {
  std::string out;
  for (const char c : text) {
    special.find(c) == std::string_view::npos ? append(out, c) : append(out, spell(c));
  }
  return out;
}

inline std::string backslashed(std::string_view text, std::string_view special) {
  return escape_each(text, special, [](char c) { return cat('\\', c); });
}

}  // namespace rp
