// Finding bytes with SIMD. The parsers then hop from mark to mark instead of reading every byte.
// Every `text` here must be followed by kPadding readable bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace rp {

// One bit for each byte of a text. Every bit past its end is set, so a search always stops.
class Marks {
 public:
  // Bit i tells about byte `from + i`; the lowest 57 bits are valid.
  uint64_t window(size_t from) const {
    return load<uint64_t>(reinterpret_cast<const char*>(words_.data()) + from / 8) >> (from % 8);
  }

  // The first mark at or after `from`, which is at most 8 past the end of the text.
  size_t next(size_t from) const {
    for (;; from += 56) {
      const uint64_t bits = window(from);
      if (bits != 0) return from + std::countr_zero(bits);
    }
  }

  // For the code that fills them in: prepare(), write (size + 63) / 64 words, seal().
  uint64_t* prepare(size_t size) {
    words_.resize(std::max(words_.size(), size / 64 + 3));
    return words_.data();
  }
  void seal(size_t size) {
    words_[size / 64] |= ~uint64_t{0} << (size % 64);
    words_[size / 64 + 1] = words_[size / 64 + 2] = ~uint64_t{0};
  }

 private:
  std::vector<uint64_t> words_;
};

// Ascending offsets into a text.
class Offsets {
 public:
  std::span<const uint32_t> all() const {
    return {reinterpret_cast<const uint32_t*>(bytes_.data()), bytes_.size() / sizeof(uint32_t)};
  }
  Buffer& storage() { return bytes_; }

 private:
  Buffer bytes_;
};

// What a pass over a text noticed on the way.
struct TextTraits {
  bool ascii = true;
};

// Lists where `bytes` (one to four of them) stand.
TextTraits find_bytes(std::string_view text, std::string_view bytes, Offsets& found);

struct JsonTraits : TextTraits {
  bool backslash = false;
};

// Lists the line feeds of JSON lines and, outside strings, the brackets and the colons that may
// follow a key ending in one of `key_ends`. `string_stops` marks quotes, backslashes and control
// characters. A string ends with its line at the latest.
JsonTraits mark_json(std::string_view text, std::string_view key_ends, Offsets& events,
                     Marks& string_stops);

// Lists the line feeds, and marks every byte that is not a visible ASCII character.
TextTraits mark_invisible(std::string_view text, Offsets& line_feeds, Marks& invisible);

// The next two take every quote to open or close a cell of a table. That is wrong if they report
// stray quotes: some that are not at the edge of a cell, nor doubled.
struct TableTraits : TextTraits {
  bool stray_quotes = false;
  bool quoted_line_ends = false;
};
struct RowsEnd {
  size_t size = 0;
  bool stray_quotes = false;
};

// Outside quotes, lists each CR and LF in `row_ends`, and those and the delimiters in `cell_ends`.
TableTraits mark_cells(std::string_view text, char delimiter, Offsets& cell_ends,
                       Offsets& row_ends);

// The size of the text through its last CR or LF outside quotes.
RowsEnd last_row_end(std::string_view text, char delimiter);

}  // namespace rp
