// The syntax of CSV and TSV: where cells and rows end, and what a cell holds.
//
// A row ends at LF, CRLF or CR. A quote at the start of a cell opens it only if the next quote that
// is not doubled also ends a cell. Every other quote is stray: a plain character.
#pragma once

#include "base/arena.h"
#include "base/marks.h"
#include "base/text.h"

namespace rp {

using RawCells = std::vector<std::string_view>;

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Whether spaces may come before the quote that opens a cell, as in `1, "x, y"`.
inline bool pads_quotes(char delimiter) { return delimiter != ' ' && delimiter != '\t'; }

// Cuts the first row of `text` into cells, and returns where it ends, before its line end.
size_t split_row(std::string_view text, char delimiter, RawCells& cells);

// Lists the ends of the cells and rows in a text of whole rows.
TableTraits find_cells(std::string_view text, char delimiter, Offsets& cell_ends,
                       Offsets& row_ends);

// The length of the longest start of `text` that is whole rows, whatever follows it.
size_t whole_rows(std::string_view text, char delimiter);

inline std::string_view without_padding(std::string_view cell) {
  while (cell.starts_with(' ')) cell.remove_prefix(1);
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  return cell;
}

enum class Quoting {
  kNone,      // It does not start with a quote.
  kQuoted,    // "a ""b"""
  kPartly,    // "a" b
  kUnclosed,  // "a
};
Quoting quoting_of(std::string_view cell);

// The text of a cell, without the quotes around it.
std::string_view unquoted(std::string_view cell, Arena& arena);
void append_quoted(Buffer& out, std::string_view text);

// "-1.234,5" or "-1 234,5" as "-1234.5"; empty if the text is no number in that style.
std::string_view with_decimal_point(std::string_view text, Arena& arena);

}  // namespace rp
