// What the start of a CSV or TSV file and the options say about it.
//
// A first row that is evidently a header is always taken, and the writer writes no other kind. So a
// chunk is read like the file that it came from, whichever rows it has.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/utf8.h"
#include "format/table.h"
#include "format/table_sample.h"
#include "format/text_columns.h"

namespace rp {
namespace {

std::string given_delimiter(const Options& options) {
  std::string given = options.text("delimiter");
  if (given == "\\t" || given == "tab") return "\t";
  if (options.has("delimiter") &&
      (given.size() != 1 || given[0] == '"' || is_line_end(given[0]) || !is_utf8(given))) {
    throw UsageError("--delimiter takes one character or 'tab', not '", printable(given), "'");
  }
  return given;
}

// Passes over Excel's `sep=;`, which names the delimiter, or PowerShell's `#TYPE Name`.
size_t skip_directive(std::string_view head, size_t at, std::string& delimiter) {
  const size_t end = head.find_first_of("\r\n", at);
  if (end == std::string_view::npos) return at;
  const std::string_view line = head.substr(at, end - at);
  if (!could_be_a_directive(line)) return at;
  if (line[0] == '#') {
    return line.find_first_of(",;\t|") == std::string_view::npos ? after_line_end(head, end) : at;
  }
  if (line.size() < 5 || line[4] == '"' || line.find_first_not_of(line[4], 4) != line.npos)
    return at;
  if (delimiter.empty()) delimiter = line[4];
  return after_line_end(head, end);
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
void find_dotted_columns(Table& table, const TableSample& sample) {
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
  at = skip_directive(head, at, delimiters);
  if (delimiters.empty()) {
    delimiters = style.delimiters;
    if (table.decimal_comma && delimiters.starts_with(",;"))
      std::swap(delimiters[0], delimiters[1]);
  }

  const auto found = sample_table(head, at, whole, delimiters, !options.has("skip-lines"));
  if (!found) return std::nullopt;
  const TableSample& sample = *found;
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
    if (style.plain_quotes || table.quoting(cell) != Quoting::kUnclosed) continue;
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
                  !could_be_a_directive(table.header) && !row.has_stray_quotes();
  return table;
}

}  // namespace rp
