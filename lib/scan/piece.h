// An input, or part of one, and the lists that name them.
#pragma once

#include <optional>
#include <vector>

#include "io/source.h"

namespace rp {

// Offsets count the bytes of the text, after any decompression.
struct Range {
  uint64_t offset = 0;
  uint64_t length = 0;

  // "OFFSET+LENGTH". Throws UsageError.
  static Range parse(std::string_view text);
  uint64_t end() const { return offset + length; }
};

// The K-th of N slices, counted from 1.
struct Part {
  uint64_t index = 1;
  uint64_t count = 1;

  // "K/N". Throws UsageError.
  static Part parse(std::string_view text);
};

struct Piece {
  std::string path;  // "-" is standard input.
  std::string name;  // What messages and `_file` call it.
  std::optional<Range> range;
  std::optional<Part> part;
  std::optional<Expected> expected;
  bool hollow =
      false;  // The file holds only the expected segments, so its lines cannot be counted.

  static Piece whole(const std::string& path);
  bool is_slice() const { return range || part; }
};
using Pieces = std::vector<Piece>;

// Each line of a list is a path, or a JSON object as append_piece() writes it.
Pieces read_piece_list(const std::string& path);
void append_piece(Buffer& list, const Piece& piece);

}  // namespace rp
