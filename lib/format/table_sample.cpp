#include "format/table_sample.h"

#include <algorithm>

#include "base/size.h"
#include "base/utf8.h"
#include "format/line_based.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr size_t kMostTitleRows = 30;
constexpr size_t kRowsCompared = 10;
constexpr size_t kRowsSampled = kMostTitleRows + 1 + kRowsCompared;

bool is_blank(std::string_view cell) { return without_padding(cell).empty(); }

bool fits(const SampleRow& row, const SampleRow& header) {
  return row.cells.size() >= header.reach && row.reach <= header.cells.size();
}

bool holds_a_number(const SampleRow& row) {
  Arena arena;
  return std::any_of(row.cells.begin(), row.cells.end(), [&](std::string_view cell) {
    const std::string_view text = without_padding(unquoted(without_padding(cell), arena));
    return typed_cell(text).is_number() || !with_decimal_point(text, arena).empty();
  });
}

bool holds_only_names(const SampleRow& row) {
  return row.filled >= 2 && row.filled + (is_blank(row.cells[0]) ? 1 : 0) == row.reach &&
         !holds_a_number(row);
}

// A date, as on Comet's first line, is no name.
bool could_be_a_header(const SampleRow& row) {
  return holds_only_names(row) &&
         std::none_of(row.cells.begin(), row.cells.end(), [](std::string_view cell) {
           cell = without_padding(cell);
           return !cell.empty() && is_digit(cell[0]) && cell.find_first_of("/-:") != cell.npos;
         });
}

TableSample first_rows(std::string_view text, size_t at, bool whole, char delimiter) {
  TableSample sample{delimiter};
  if (!whole) text = text.substr(0, at + whole_rows(text.substr(at), delimiter));
  for (bool gap = false; at < text.size() && sample.rows.size() < kRowsSampled;) {
    while (text.substr(at).starts_with(kByteOrderMark)) at += kByteOrderMark.size();
    SampleRow row{.begin = at, .after_gap = gap};
    row.end = at + split_row(text.substr(at), delimiter, row.cells);
    at = after_line_end(text, row.end);
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (is_blank(row.cells[i])) continue;
      ++row.filled;
      row.reach = i + 1;
    }
    gap = row.filled == 0;
    if (!gap) sample.rows.push_back(std::move(row));
  }
  return sample;
}

size_t width(const TableSample& sample) {
  return sample.rows.empty() ? 0 : sample.rows[sample.header].cells.size();
}

// Whether most of the rows below one have its number of cells.
bool rows_fit(const TableSample& sample, size_t top) {
  const auto& rows = sample.rows;
  const auto first = rows.begin() + top + 1;
  const auto last = rows.begin() + std::min(rows.size(), top + 1 + kRowsCompared);
  const auto fit = std::count_if(first, last, [&](const auto& r) { return fits(r, rows[top]); });
  return first == last || (fits(*first, rows[top]) && 2 * fit >= last - first);
}

bool starts_with_header(const TableSample& sample) {
  const auto& rows = sample.rows;
  return !rows.empty() && rows[0].too_full_for_a_title() && rows_fit(sample, 0) &&
         (rows.size() == 1 || !rows[1].after_gap);
}

// Whether a row of names stands out from the rows below, or is too wide to be anything else. One
// column of cells such as `Smith, John` does neither.
bool heads_a_table(const TableSample& sample, size_t top) {
  constexpr size_t kWideEnoughAlone = 8;
  const SampleRow& row = sample.rows[top];
  if (!holds_only_names(row) || !rows_fit(sample, top)) return false;
  if (top + 1 == sample.rows.size()) return row.after_gap || row.filled >= kWideEnoughAlone;
  const SampleRow& next = sample.rows[top + 1];
  if (next.reach > row.reach) return false;
  if (row.after_gap || row.filled >= kWideEnoughAlone) return true;
  return holds_a_number(next) && (row.filled > 2 || !fits(row, sample.rows[0]));
}

// Looks under rows that are much emptier, or emptier and set apart. Names must be set apart.
bool find_header_under_titles(TableSample& sample) {
  const auto& rows = sample.rows;
  size_t fullest = 0;
  bool under_names = false;
  for (size_t top = 1; top < std::min(rows.size(), kMostTitleRows + 1); ++top) {
    const SampleRow& row = rows[top];
    if (is_blank(rows[0].cells[0]) && !row.after_gap && top == 1) return false;
    fullest = std::max(fullest, rows[top - 1].filled);
    under_names = !row.after_gap && (under_names || could_be_a_header(rows[top - 1]));
    if (!under_names && (row.after_gap ? fullest < row.filled : 2 * fullest <= row.filled) &&
        heads_a_table(sample, top)) {
      sample.header = top;
      return true;
    }
  }
  return false;
}

// Of the samples that pass, the one whose delimiter is right; null if none passes.
template <class Test>
const TableSample* choose(std::vector<TableSample>& samples, std::string_view head,
                          const Test& test) {
  const auto merit = [](const TableSample& s) {
    return std::tuple(!s.rows[s.header].has_stray_quotes(), rows_fit(s, s.header),
                      rows_fit(s, s.header) ? 0 : width(s));
  };
  std::vector<const TableSample*> passed;
  for (TableSample& sample : samples) {
    if (test(sample)) passed.push_back(&sample);
  }
  std::stable_sort(passed.begin(), passed.end(), [&](const TableSample* a, const TableSample* b) {
    return merit(*a) > merit(*b);
  });
  if (passed.size() > 1 && merit(*passed[0]) == merit(*passed[1])) {
    throw HeaderError(line_at(head, passed[0]->rows[passed[0]->header].begin), "both '",
                      printable({&passed[0]->delimiter, 1}), "' and '",
                      printable({&passed[1]->delimiter, 1}),
                      "' could separate the columns; say which with --delimiter");
  }
  return passed.empty() ? nullptr : passed[0];
}

const TableSample& choose_sample(std::vector<TableSample>& samples, std::string_view head,
                                 bool titles) {
  const TableSample* best =
      choose(samples, head, [](TableSample& s) { return starts_with_header(s); });
  if (best == nullptr && titles) {
    // One column of names such as sp|P69905|HBA is no table under a title.
    best = choose(samples, head, [&](TableSample& s) {
      return (s.delimiter != '|' || samples.size() == 1) && find_header_under_titles(s);
    });
  }
  if (best == nullptr) best = choose(samples, head, [](TableSample& s) { return width(s) > 1; });
  return best != nullptr ? *best : samples[0];
}

}  // namespace

bool SampleRow::has_stray_quotes() const {
  return std::any_of(cells.begin(), cells.end(), [](std::string_view cell) {
    return cell.find('"') != std::string_view::npos &&
           quoting_of(without_padding(cell)) != Quoting::kQuoted;
  });
}

bool TableSample::may_start_with_title() const {
  if (header != 0 || rows.size() < 2 || rows[0].too_full_for_a_title() || !rows_fit(*this, 0)) {
    return false;
  }
  if (rows[0].filled > 1) return 2 * rows[0].filled <= rows[1].filled && heads_a_table(*this, 1);
  if (rows[0].reach == 1 && could_be_a_header(rows[1])) return true;
  const size_t full = rows[1].after_gap ? 2 : 3;
  return std::any_of(rows.begin() + 1, rows.end(), [&](auto& row) { return row.filled >= full; });
}

std::optional<TableSample> sample_table(std::string_view head, size_t at, bool whole,
                                        std::string_view delimiters, bool titles) {
  std::vector<TableSample> samples;
  for (const char delimiter : delimiters) {
    samples.push_back(first_rows(head, at, whole, delimiter));
    if (!whole && samples.back().rows.size() < kRowsSampled && head.size() < kMiB)
      return std::nullopt;
  }
  return choose_sample(samples, head, titles);
}

size_t after_line_end(std::string_view text, size_t end) {
  for (const std::string_view line_end : {"\r\n", "\r\r\n"}) {
    if (text.substr(end).starts_with(line_end)) return end + line_end.size();
  }
  return std::min(text.size(), end + 1);
}

uint64_t line_at(std::string_view head, size_t offset) {
  const bool feeds = head.find('\n') != std::string_view::npos;
  return 1 + std::count(head.begin(), head.begin() + offset, feeds ? '\n' : '\r');
}

}  // namespace rp
