// What the reader and the writer of CSV and TSV share.
#pragma once

#include "format/cells.h"
#include "format/format.h"

namespace rp {

// What tells CSV from TSV.
struct TableStyle {
  std::string_view delimiters;  // Those that are recognised; the first is the usual one.
  bool plain_quotes;            // A cell may start with a quote and yet be plain text.
};

struct TableColumn {
  std::string name;
  bool unnamed = false;  // The header has nothing here, and `name` was made up.
  bool strings = false;  // --strings covers it.
  bool dotted = false;   // It holds versions, dates or addresses, whose dots separate no thousands.

  // Under --decimal-comma: a cell's text as a plain number; empty if it is none.
  std::string_view number_in(std::string_view text, Arena& arena) const {
    if (dotted && text.find(',') == text.npos && text.find('.') != text.npos) return {};
    return with_decimal_point(text, arena);
  }
};

// What the start of a file and the options say about it.
struct Table {
  TableStyle style;
  char delimiter = ',';
  char line_end = '\n';  // What line numbers count.
  bool decimal_comma = false;
  bool padded = false;   // The names have spaces around them, so those around cells are padding.
  bool evident = false;  // At the top of a file, the header is recognised whatever rows follow.
  std::string header;    // Its own bytes.
  size_t body = 0;       // Where the rows start.
  std::vector<TableColumn> columns;  // None if the file is empty.

  Quoting quoting(std::string_view cell) const {
    return quoting_of(pads_quotes(delimiter) ? without_padding(cell) : cell);
  }
  // A cell without the spaces that are no part of its text.
  std::string_view unpadded(std::string_view cell) const {
    const bool before_quote = cell.starts_with(' ') && quoting(cell) == Quoting::kQuoted;
    return padded || before_quote ? without_padding(cell) : cell;
  }
  std::string_view text_of(std::string_view cell, Arena& arena) const {
    return unquoted(unpadded(cell), arena);
  }
  // Whether a cell's text is a number or a string depending on --decimal-comma, which is absent.
  bool in_doubt(std::string_view text, Arena& arena) const {
    return delimiter == ';' && !decimal_comma && text.find(',') != std::string_view::npos &&
           !with_decimal_point(without_padding(text), arena).empty();
  }
};

// What to tell the user about a cell that is in doubt.
std::string explain_doubt(const TableColumn& column, std::string_view text);

// The name of a column that has none, by its position from 0.
inline std::string made_up_name(size_t column) { return cat("column_", column + 1); }

// Whether a first line that starts so may be taken for a note on the file, and not for its header.
inline bool could_be_a_directive(std::string_view line) {
  return ascii_lower(line.substr(0, 4)) == "sep=" || line.starts_with("#TYPE ");
}

// As Format::layout: nothing if it needs to see more.
std::optional<Table> read_table_header(const TableStyle& style, const Options& options,
                                       std::string_view head, bool whole);

class TableLayout final : public Layout {
 public:
  explicit TableLayout(Table table);

  const Table& table() const { return table_; }
  // Equal for files whose rows are spelled alike.
  size_t spelling() const { return spelling_; }

  size_t header_size() const override { return table_.body; }
  char line_end() const override { return table_.line_end; }
  size_t whole_records(std::string_view text) const override;
  bool resynchronises() const override { return false; }
  std::unique_ptr<Decoder> decoder(const Request& request) const override;

 private:
  Table table_;
  size_t spelling_;
};

std::unique_ptr<Writer> make_table_writer(const std::vector<LayoutPtr>& layouts, Sink& out);

}  // namespace rp
