// CSV and TSV. One SIMD pass lists where a block's cells end; only the wanted ones are read.
#include "format/table.h"

#include <algorithm>

#include "format/formats.h"
#include "format/line_based.h"
#include "record/number.h"

namespace rp {
namespace {

std::string describe(const TableColumn& column, std::string_view text) {
  return cat("'", printable(characters(repair_utf8(text), 0, 60)), "' in column '",
             printable(column.name), "'");
}

class TableDecoder final : public Decoder {
 public:
  TableDecoder(const Request& request, const Table& table)
      : table_(table), width_(table.columns.size()), check_all_(request.check_all) {
    for (size_t column = 0; column < width_; ++column) {
      const TableColumn& about = table.columns[column];
      if (const auto slot = request.fields.slot_of(about.name)) {
        wanted_.push_back({column, *slot, is_typed(about)});
      }
      if (!about.unnamed) fewest_ = column + 1;
    }
  }

  void decode(const Block& block, Batch& batch) override {
    const char* const text = text_ = block.text.data();
    cursor_ = 0;
    const TableTraits traits = find_cells(block.text, table_.delimiter, cell_ends_, row_ends_);
    repair_.start(block.text, traits);
    doubtful_ = table_.decimal_comma || table_.delimiter == ';' || repair_.needed();
    const bool check_rows = width_ == 0 || (check_all_ && doubtful_) ||
                            (traits.stray_quotes && !table_.style.plain_quotes);
    const uint32_t* ends = cell_ends_.all().data();
    const uint32_t* const no_more = ends + cell_ends_.all().size();
    uint32_t start = 0;
    uint32_t line = 0;
    for (const uint32_t end : row_ends_.all()) {
      const std::string_view row(text + start, end - start);
      const bool regular =
          !check_rows && no_more - ends >= std::ptrdiff_t(width_) && ends[width_ - 1] == end;
      if (row.empty()) {
        ++ends;
      } else if (regular && !is_empty_row(row)) {
        read_row(row, line, text, ends, batch);
        ends += width_;
      } else {
        const uint32_t* const next = std::find(ends, no_more, end) + 1;
        if (!is_empty_row(row) && check_row(row, line, text, {ends, next}, batch)) {
          read_irregular_row(row, line, text, {ends, next}, batch);
        }
        ends = next;
      }
      if (traits.quoted_line_ends) line += std::count(row.begin(), row.end(), table_.line_end);
      line += text[end] == table_.line_end ? 1 : 0;
      start = end + 1;
    }
    batch.lines = line;
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    for_each_value(row, arena, [&](size_t column, const Value& value) {
      members.push_back({table_.columns[column].name, value});
    });
  }

  void append_json(const Row& row, Arena& arena, Buffer& out) override {
    for (size_t column = keys_.size(); column < width_; ++column) {
      keys_.push_back(cat(',', json_string(table_.columns[column].name), ':'));
    }
    const size_t start = out.size();
    for_each_value(row, arena, [&](size_t column, const Value& value) {
      if (value.kind == Kind::kMissing) return;
      out.append(keys_[column]);
      rp::append_json(out, value);
    });
    if (out.size() == start) out.append(',');
    out.data()[start] = '{';
    out.append('}');
  }

 private:
  struct Wanted {
    size_t column;
    size_t slot;
    bool typed;
  };

  // Whether a plain number is what it seems.
  bool is_typed(const TableColumn& column) const {
    return !column.strings && !table_.decimal_comma;
  }

  // False if the cell needs value_of().
  [[gnu::always_inline]] bool read_plain(std::string_view cell, Value& value) const {
    if (cell.empty()) return false;
    if (scan_number(cell.begin(), cell.end(), value) == cell.end()) return true;
    value = Value::string(cell);
    return !doubtful_ && cell.front() > '"' && cell.back() != ' ';
  }

  template <class Visit>
  void for_each_value(const Row& row, Arena& arena, const Visit& visit) {
    const auto all = cell_ends_.all();
    const uint32_t begin = row.text.data() - text_;
    // Rows mostly come one after the other.
    if (cursor_ == 0 || all[cursor_ - 1] + 1 != begin) {
      cursor_ = std::lower_bound(all.begin(), all.end(), begin) - all.begin();
    }
    const uint32_t* const ends = &all[cursor_];
    for (size_t column = 0; column < width_; ++column) {
      const std::string_view cell = cell_at(column, row.text, text_, ends);
      const TableColumn& about = table_.columns[column];
      Value value;
      if (!is_typed(about) || !read_plain(cell, value)) value = value_of(about, cell, arena);
      visit(column, value);
      ++cursor_;
      if (cell.end() == row.text.end()) break;
    }
    problem_.clear();
  }

  bool is_empty_row(std::string_view row) const {
    for (const char c : row) {
      if (c != table_.delimiter && c != ' ') return false;
    }
    return true;
  }

  static std::string_view cell_at(size_t column, std::string_view row, const char* text,
                                  const uint32_t* ends) {
    return {column == 0 ? row.data() : text + ends[column - 1] + 1, text + ends[column]};
  }

  [[gnu::always_inline]] void read_row(std::string_view row, uint32_t line, const char* text,
                                       const uint32_t* ends, Batch& batch) {
    Value* values = batch.start_row();
    for (const Wanted& wanted : wanted_) {
      const std::string_view cell = cell_at(wanted.column, row, text, ends);
      Value& value = values[wanted.slot];
      if (!wanted.typed || !read_plain(cell, value)) {
        value = value_of(table_.columns[wanted.column], cell, batch.arena);
      }
    }
    if (problem_.empty()) return batch.add_row(row, line);
    batch.reject(row, line, std::exchange(problem_, ""));
  }

  // A row may lack the cells of unnamed columns at its end.
  [[gnu::noinline]] void read_irregular_row(std::string_view row, uint32_t line, const char* text,
                                            std::span<const uint32_t> ends, Batch& batch) {
    if (ends.size() >= width_) return read_row(row, line, text, ends.data(), batch);
    const std::vector<Wanted> all = wanted_;
    std::erase_if(wanted_, [&](const Wanted& wanted) { return wanted.column >= ends.size(); });
    read_row(row, line, text, ends.data(), batch);
    wanted_ = all;
  }

  // Rejects a row that has the wrong number of cells, or a cell that cannot be read.
  [[gnu::noinline]] bool check_row(std::string_view row, uint32_t line, const char* text,
                                   std::span<const uint32_t> ends, Batch& batch) {
    bool fits = ends.size() >= fewest_;
    for (size_t i = 0; i < ends.size() && problem_.empty(); ++i) {
      const std::string_view cell = cell_at(i, row, text, ends.data());
      const Quoting quoting = table_.style.plain_quotes ? Quoting::kNone : table_.quoting(cell);
      if (quoting == Quoting::kUnclosed) {
        problem_ = "a quote is not closed at the end of its cell";
      } else if (quoting == Quoting::kPartly && cell.starts_with('"') && cell.ends_with('"')) {
        problem_ = "a quote inside a quoted cell is not doubled";
      } else if (i >= width_) {
        fits = fits && without_padding(cell).empty();
      } else if (check_all_ && doubtful_) {
        value_of(table_.columns[i], cell, batch.arena);
      }
    }
    if (problem_.empty() && !fits) {
      problem_ = cat("has ", counted(ends.size(), "cell"), ", but the header has ", width_,
                     "; if the header was misread, give --delimiter or --skip-lines");
    }
    if (problem_.empty()) return true;
    batch.reject(row, line, std::exchange(problem_, ""));
    return false;
  }

  // Sets problem_ if the value cannot be trusted.
  [[gnu::noinline]] Value value_of(const TableColumn& column, std::string_view cell, Arena& arena) {
    const std::string_view text = table_.text_of(cell, arena);
    if (repair_.needed() && !is_utf8(text)) {
      problem_ = cat(describe(column, text),
                     " is not UTF-8; name the character set, as in --encoding windows-1252");
      return Value::string(repair_(text, arena));
    }
    const std::string_view bare = without_padding(text);
    if (bare.empty() && column.unnamed) return {};
    if (column.strings) return Value::string(text);
    Value value = typed_cell(bare);
    if (table_.decimal_comma) {
      const std::string_view number = column.number_in(bare, arena);
      if (!number.empty()) return typed_cell(number);
      if (value.is_number()) {
        problem_ = cat(describe(column, text), " has a decimal point, despite --decimal-comma; ",
                       "--strings=COLS keeps a column as text");
      }
    } else if (value.is_string() && table_.in_doubt(text, arena)) {
      problem_ = explain_doubt(column, text);
    }
    return value.is_string() ? Value::string(text) : value;
  }

  const Table& table_;
  size_t width_;
  size_t fewest_ = 1;  // The cells that a row must have.
  bool check_all_;
  std::vector<Wanted> wanted_;
  Strings keys_;         // By column: its name as JSON, between a comma and a colon.
  std::string problem_;  // With the current row.

  // About the current block.
  const char* text_ = nullptr;
  size_t cursor_ = 0;  // In cell_ends_.
  Offsets cell_ends_;
  Offsets row_ends_;
  TextRepair repair_;
  bool doubtful_ = false;  // Text may have a problem.
};

LayoutPtr table_layout(const TableStyle& style, const Options& options, std::string_view head,
                       bool whole) {
  auto table = read_table_header(style, options, head, whole);
  return table ? std::make_shared<TableLayout>(std::move(*table)) : nullptr;
}

LayoutPtr csv_layout(const Options& options, std::string_view head, bool whole) {
  return table_layout({.delimiters = ",;\t|", .plain_quotes = false}, options, head, whole);
}

LayoutPtr tsv_layout(const Options& options, std::string_view head, bool whole) {
  return table_layout({.delimiters = "\t", .plain_quotes = true}, options, head, whole);
}

}  // namespace

std::string explain_doubt(const TableColumn& column, std::string_view text) {
  return cat(describe(column, text),
             " looks like a number; give --decimal-comma if it is one, else --strings=COLS");
}

TableLayout::TableLayout(Table table)
    : table_(std::move(table)),
      spelling_(std::hash<std::string>()(table_.delimiter + table_.header)) {}

size_t TableLayout::whole_records(std::string_view text) const {
  const size_t whole = whole_rows(text, table_.delimiter);
  if (whole == 0 || text[whole - 1] != '\r' || table_.line_end == '\r') return whole;
  // A block that ends at a stray CR is given an LF, which would count as a line.
  const size_t earlier = whole_rows(text.substr(0, text.rfind('\n', whole) + 1), table_.delimiter);
  return earlier > 0 ? earlier : whole;
}

std::unique_ptr<Decoder> TableLayout::decoder(const Request& request) const {
  return std::make_unique<TableDecoder>(request, table_);
}

const Format kCsv = {.name = "csv",
                     .extensions = "csv",
                     .has_header = true,
                     .layout = csv_layout,
                     .writer = make_table_writer};

const Format kTsv = {.name = "tsv",
                     .aliases = "confidence",
                     .extensions = "tsv tab",
                     .has_header = true,
                     .layout = tsv_layout,
                     .writer = make_table_writer};

}  // namespace rp
