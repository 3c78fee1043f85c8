// Finding the header and the delimiter of a CSV or TSV file from its first rows.
#pragma once

#include <optional>

#include "format/cells.h"

namespace rp {

// A row that is not empty.
struct SampleRow {
  size_t begin = 0;
  size_t end = 0;
  RawCells cells;
  size_t filled = 0;  // How many cells are not blank, ...
  size_t reach = 0;   // ... and how far they go.
  bool after_gap = false;

  bool too_full_for_a_title() const { return filled >= 2 && 2 * filled > cells.size(); }
  bool has_stray_quotes() const;
};

// The first rows of a file, as one delimiter cuts them.
struct TableSample {
  char delimiter;
  std::vector<SampleRow> rows;
  size_t header = 0;

  // Whether the first row is taken as the header only for want of a clear one below it.
  bool may_start_with_title() const;
};

// The rows from `at` on, cut by the one of `delimiters` that suits them; nothing if more of the
// file is needed. With `titles`, the header need not be the first row. Throws HeaderError.
std::optional<TableSample> sample_table(std::string_view head, size_t at, bool whole,
                                        std::string_view delimiters, bool titles);

// Past the line end at `end`.
size_t after_line_end(std::string_view text, size_t end);
uint64_t line_at(std::string_view head, size_t offset);

}  // namespace rp
