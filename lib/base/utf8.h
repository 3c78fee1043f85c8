// Keeping text valid: stray bytes, JSON strings and names in messages.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"

namespace rp {

bool is_utf8(std::string_view text);

// `text` with each byte that is not part of a UTF-8 character spelled \xe9, as web servers do.
std::string repair_utf8(std::string_view text);

// Like repair_utf8, with control characters spelled out too: safe on one line of a terminal.
std::string printable(std::string_view text);

inline bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }
size_t count_characters(std::string_view text);

// Up to `count` characters of `text`, after the first `skip`.
std::string_view characters(std::string_view text, size_t skip, size_t count);

// Zero unless one of the eight bytes is a control character, a quote or a backslash. The lowest bit
// that is set is in the first such byte.
inline uint64_t json_stops(uint64_t word) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const uint64_t below =
      (word - kOnes * 0x20) | ((word ^ kOnes * '"') - kOnes) | ((word ^ kOnes * '\\') - kOnes);
  return below & ~word & kOnes * 0x80;
}

// Appends valid UTF-8 as a JSON string, quotes included.
void append_json_string(Buffer& out, std::string_view text);

// Any bytes as a JSON string.
std::string json_string(std::string_view text);

}  // namespace rp
