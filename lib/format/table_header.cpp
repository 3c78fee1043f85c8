// Finding the header and the delimiter of a CSV or TSV file.
//
// A first row that is evidently a header is always taken, and the writer writes no other kind. So a
// chunk is read like the file that it came from, whichever rows it has.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/size.h"
#include "base/utf8.h"
#include "format/table.h"
#include "format/text_columns.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr size_t kMostTitleRows = 30;
constexpr size_t kRowsCompared = 10;

bool is_blank(std::string_view cell) { return without_padding(cell).empty(); }

size_t after_line_end(std::string_view text, size_t end) {
  return std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

// A row that is not empty.
struct SampleRow {
  size_t begin = 0;
  size_t end = 0;
  RawCells cells;
  size_t filled = 0;  // How many cells are not blank, ...
  size_t reach = 0;   // ... and how far they go.
  bool after_gap = false;

  bool fits(const SampleRow& header) const {
    return cells.size() >= header.reach && reach <= header.cells.size();
  }
  bool too_full_for_a_title() const { return filled >= 2 && 2 * filled > cells.size(); }
  bool has_stray_quotes() const {
    return std::any_of(cells.begin(), cells.end(), [](std::string_view cell) {
      return cell.find('"') != std::string_view::npos &&
             quoting_of(without_padding(cell)) != Quoting::kQuoted;
    });
  }
  bool holds_a_number() const {
    Arena arena;
    return std::any_of(cells.begin(), cells.end(), [&](std::string_view cell) {
      const std::string_view text = without_padding(unquoted(without_padding(cell), arena));
      return typed_cell(text).is_number() || !with_decimal_point(text, arena).empty();
    });
  }
  bool holds_only_names() const {
    return filled >= 2 && filled + (is_blank(cells[0]) ? 1 : 0) == reach && !holds_a_number();
  }
  // A date, as on Comet's first line, is no name.
  bool could_be_a_header() const {
    return holds_only_names() &&
           std::none_of(cells.begin(), cells.end(), [](std::string_view cell) {
             cell = without_padding(cell);
             return !cell.empty() && is_digit(cell[0]) && cell.find_first_of("/-:") != cell.npos;
           });
  }
};

// The first rows of a file, as one delimiter cuts them.
struct Sample {
  char delimiter;
  std::vector<SampleRow> rows;
  size_t header = 0;
  bool cut_short = false;  // The text ended before the file did.

  Sample(std::string_view text, size_t at, bool whole, char by, size_t most) : delimiter(by) {
    if (!whole) text = text.substr(0, at + whole_rows(text.substr(at), delimiter));
    for (bool gap = false; at < text.size() && rows.size() < most;) {
      SampleRow row{.begin = at, .after_gap = gap};
      row.end = at + split_row(text.substr(at), delimiter, row.cells);
      at = after_line_end(text, row.end);
      for (size_t i = 0; i < row.cells.size(); ++i) {
        if (is_blank(row.cells[i])) continue;
        ++row.filled;
        row.reach = i + 1;
      }
      gap = row.filled == 0;
      if (!gap) rows.push_back(std::move(row));
    }
    cut_short = !whole && rows.size() < most;
  }

  size_t width() const { return rows.empty() ? 0 : rows[header].cells.size(); }

  // Whether most of the rows below one have its number of cells.
  bool rows_fit(size_t top) const {
    const auto first = rows.begin() + top + 1;
    const auto last = rows.begin() + std::min(rows.size(), top + 1 + kRowsCompared);
    const auto fit = std::count_if(first, last, [&](const auto& r) { return r.fits(rows[top]); });
    return first == last || (first->fits(rows[top]) && 2 * fit >= last - first);
  }

  bool starts_with_header() const {
    return !rows.empty() && rows[0].too_full_for_a_title() && rows_fit(0) &&
           (rows.size() == 1 || !rows[1].after_gap);
  }

  // Whether a row of names stands out from the rows below, or is too wide to be anything else. One
  // column of cells such as `Smith, John` does neither.
  bool heads_a_table(size_t top) const {
    constexpr size_t kWideEnoughAlone = 8;
    const SampleRow& row = rows[top];
    if (!row.holds_only_names() || !rows_fit(top)) return false;
    if (top + 1 == rows.size()) return row.after_gap || row.filled >= kWideEnoughAlone;
    const SampleRow& next = rows[top + 1];
    if (next.reach > row.reach) return false;
    if (row.after_gap || row.filled >= kWideEnoughAlone) return true;
    return next.holds_a_number() && (row.filled > 2 || !row.fits(rows[0]));
  }

  // Looks under rows that are much emptier, or emptier and set apart. Names must be set apart.
  bool find_header_under_titles() {
    size_t fullest = 0;
    bool under_names = false;
    for (size_t top = 1; top < std::min(rows.size(), kMostTitleRows + 1); ++top) {
      const SampleRow& row = rows[top];
      if (is_blank(rows[0].cells[0]) && !row.after_gap && top == 1) return false;
      fullest = std::max(fullest, rows[top - 1].filled);
      under_names = !row.after_gap && (under_names || rows[top - 1].could_be_a_header());
      if (!under_names && (row.after_gap ? fullest < row.filled : 2 * fullest <= row.filled) &&
          heads_a_table(top)) {
        header = top;
        return true;
      }
    }
    return false;
  }

  // Whether the first row is taken as the header only for want of a clear one below it.
  bool may_start_with_title() const {
    if (header != 0 || rows.size() < 2 || rows[0].too_full_for_a_title() || !rows_fit(0)) {
      return false;
    }
    if (rows[0].filled > 1) return 2 * rows[0].filled <= rows[1].filled && heads_a_table(1);
    const size_t full = rows[1].after_gap ? 2 : 3;
    return std::any_of(rows.begin() + 1, rows.end(), [&](auto& row) { return row.filled >= full; });
  }
};

uint64_t line_at(std::string_view head, size_t offset) {
  return 1 + std::count(head.begin(), head.begin() + offset, '\n');
}

// Of the samples that pass, the one whose delimiter is right; null if none passes.
template <class Test>
const Sample* choose(std::vector<Sample>& samples, std::string_view head, const Test& test) {
  const auto merit = [](const Sample& s) {
    return std::tuple(!s.rows[s.header].has_stray_quotes(), s.rows_fit(s.header),
                      s.rows_fit(s.header) ? 0 : s.width());
  };
  std::vector<const Sample*> passed;
  for (Sample& sample : samples) {
    if (test(sample)) passed.push_back(&sample);
  }
  std::stable_sort(passed.begin(), passed.end(),
                   [&](const Sample* a, const Sample* b) { return merit(*a) > merit(*b); });
  if (passed.size() > 1 && merit(*passed[0]) == merit(*passed[1])) {
    throw HeaderError(line_at(head, passed[0]->rows[passed[0]->header].begin), "both '",
                      printable({&passed[0]->delimiter, 1}), "' and '",
                      printable({&passed[1]->delimiter, 1}),
                      "' could separate the columns; say which with --delimiter");
  }
  return passed.empty() ? nullptr : passed[0];
}

const Sample& choose_sample(std::vector<Sample>& samples, std::string_view head, bool titles) {
  const Sample* best = choose(samples, head, [](Sample& s) { return s.starts_with_header(); });
  if (best == nullptr && titles) {
    // One column of names such as sp|P69905|HBA is no table under a title.
    best = choose(samples, head, [&](Sample& s) {
      return (s.delimiter != '|' || samples.size() == 1) && s.find_header_under_titles();
    });
  }
  if (best == nullptr) best = choose(samples, head, [](Sample& s) { return s.width() > 1; });
  return best != nullptr ? *best : samples[0];
}

std::string given_delimiter(const Options& options) {
  std::string given = options.text("delimiter");
  if (given == "\\t" || given == "tab") return "\t";
  if (options.has("delimiter") &&
      (given.size() != 1 || given[0] == '"' || is_line_end(given[0]) || !is_utf8(given))) {
    throw UsageError("--delimiter takes one character or 'tab', not '", printable(given), "'");
  }
  return given;
}

// Sets the columns from the cells of the header.
void name_columns(Table& table, const RawCells& cells, const Options& options) {
  const Strings strings = text_columns(options);
  const auto listed = [&](const std::string& name) {
    return std::find(strings.begin(), strings.end(), name) != strings.end();
  };
  Arena arena;
  std::unordered_set<std::string> taken;
  for (const std::string_view cell : cells) {
    table.padded = table.padded || without_padding(cell) != cell;
    const std::string_view name = without_padding(unquoted(without_padding(cell), arena));
    table.columns.push_back({std::string(name), name.empty()});
    taken.emplace(name);
  }
  std::unordered_map<std::string, size_t> uses;
  for (size_t i = 0; i < cells.size(); ++i) {
    TableColumn& column = table.columns[i];
    const std::string stem = column.unnamed ? made_up_name(i) : column.name;
    size_t& count = uses[stem];
    if (column.unnamed || count++ > 0) {
      for (column.name = stem; !taken.insert(column.name).second;) {
        column.name = cat(stem, '_', std::max<size_t>(2, count++));
      }
    }
    column.strings = listed("") || listed(column.name);
  }
}

// Marks the columns whose first rows hold a cell such as 1.2.3, 31.12.2026 or 10.0.0.1.
void find_dotted_columns(Table& table, const Sample& sample) {
  Arena arena;
  for (const SampleRow& row : std::span(sample.rows).subspan(sample.header + 1)) {
    for (size_t i = 0; i < std::min(row.cells.size(), table.columns.size()); ++i) {
      const std::string_view text = without_padding(table.text_of(row.cells[i], arena));
      if (text.find('.') != text.npos && is_digit(text[0]) &&
          text.find_first_not_of("0123456789.") == text.npos &&
          with_decimal_point(text, arena).empty()) {
        table.columns[i].dotted = true;
      }
    }
  }
}

}  // namespace

std::optional<Table> read_table_header(const TableStyle& style, const Options& options,
                                       std::string_view head, bool whole) {
  Table table{.style = style, .decimal_comma = options.has("decimal-comma")};
  std::string delimiters = given_delimiter(options);
  size_t at = 0;
  for (uint64_t left = options.count("skip-lines", 0); left > 0 && at < head.size(); --left) {
    at = after_line_end(head, std::min(head.find_first_of("\r\n", at), head.size()));
  }
  // Excel's way to name the delimiter.
  if (const std::string_view line = head.substr(at, 6);
      line.starts_with("sep=") && line.size() == 6 && line[4] != '"' && !is_line_end(line[4]) &&
      is_line_end(line[5])) {
    if (delimiters.empty()) delimiters = line[4];
    at = after_line_end(head, at + 5);
  }
  if (delimiters.empty()) {
    delimiters = style.delimiters;
    if (table.decimal_comma && delimiters.starts_with(",;"))
      std::swap(delimiters[0], delimiters[1]);
  }

  std::vector<Sample> samples;
  for (const char delimiter : delimiters) {
    const Sample& sample =
        samples.emplace_back(head, at, whole, delimiter, kMostTitleRows + 1 + kRowsCompared);
    if (sample.cut_short && head.size() < kMiB) return std::nullopt;
  }
  const Sample& sample = choose_sample(samples, head, !options.has("skip-lines"));
  table.delimiter = sample.delimiter;
  table.body = head.size();
  if (sample.rows.empty()) return whole ? std::optional(table) : std::nullopt;

  const SampleRow& row = sample.rows[sample.header];
  table.header = head.substr(row.begin, row.end - row.begin);
  table.body = after_line_end(head, row.end);
  if (head[table.body - 1] == '\r') table.line_end = '\r';
  if (!is_utf8(table.header) || table.header.find('\0') != std::string::npos) {
    throw HeaderError(line_at(head, row.begin),
                      "the header is not UTF-8 text; name its character set with --encoding");
  }
  for (const std::string_view cell : row.cells) {
    if (style.plain_quotes || quoting_of(cell) != Quoting::kUnclosed) continue;
    throw HeaderError(line_at(head, row.begin), "a quote in the header is not closed");
  }
  if (!options.has("skip-lines") && sample.may_start_with_title()) {
    throw HeaderError(line_at(head, row.begin), "this row could be a title or the header; give ",
                      "--skip-lines ", line_at(head, sample.rows[1].begin) - 1,
                      " to skip it, or --skip-lines 0 to keep it");
  }
  name_columns(table, row.cells, options);
  if (table.decimal_comma) find_dotted_columns(table, sample);
  std::string others(style.delimiters);
  if (row.cells.size() > 1) std::erase(others, table.delimiter);
  table.evident = (row.too_full_for_a_title() || row.cells.size() == 1) &&
                  table.header.find_first_of(others) == std::string::npos &&
                  !table.header.starts_with("sep=") && !row.has_stray_quotes();
  return table;
}

}  // namespace rp
