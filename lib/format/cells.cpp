#include "format/cells.h"

#include <algorithm>

#include "record/number.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The first quote after the one at `open` that is not doubled.
size_t closing_quote(std::string_view text, size_t open) {
  size_t at = text.find('"', open + 1);
  while (at != kNowhere && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

// What follows the quote that would close the one at `open`, and any padding. It is the size of the
// text if that ends first, and kNowhere if there is no such quote.
size_t after_closing_quote(std::string_view text, size_t open, char delimiter) {
  size_t at = closing_quote(text, open);
  if (at == kNowhere) return at;
  for (++at; at < text.size() && text[at] == ' ' && delimiter != ' ';) ++at;
  return at;
}

bool ends_cell(char c, char delimiter) { return c == delimiter || is_line_end(c); }

// Whether a quote is the first thing in its cell.
bool opens_cell(std::string_view text, size_t quote, char delimiter) {
  while (quote > 0 && text[quote - 1] == ' ' && pads_quotes(delimiter)) --quote;
  return quote == 0 || ends_cell(text[quote - 1], delimiter);
}

// A copy without the stray quotes, in which counting quotes tells what is inside a cell. If more
// text may follow, it stops at a quote that cannot be judged yet.
std::string_view without_stray_quotes(std::string_view text, char delimiter, bool more) {
  thread_local Buffer copy;
  copy.clear();
  copy.append(text);
  for (size_t at = text.find('"'); at != kNowhere; at = text.find('"', at + 1)) {
    if (opens_cell(text, at, delimiter)) {
      const size_t end = after_closing_quote(text, at, delimiter);
      if (end >= text.size() && more) return copy.view().substr(0, at);
      if (end < text.size() && ends_cell(text[end], delimiter)) {
        at = end;
        continue;
      }
    }
    copy.data()[at] = delimiter == '_' ? '-' : '_';
  }
  return copy.view();
}

// The last line end of a text without quotes, plus one.
size_t after_last_line_end(std::string_view text) {
  size_t size = text.size();
  while (size > 0 && !is_line_end(text[size - 1])) --size;
  return size;
}

// Whether digits with a dot before every three spell an IPv4 address, with all parts padded or
// none.
bool is_address(std::string_view text) {
  if (std::count(text.begin(), text.end(), '.') != 3 || text.find(',') != kNowhere) return false;
  const size_t first = text.find('.');
  if (!is_digit(text[0]) || (first < 3 && text.find(".0") != kNowhere)) return false;
  for (size_t at = first == 3 ? 0 : first + 1; at < text.size(); at += 4) {
    if (text.substr(at, 3) > "255") return false;
  }
  return true;
}

// "1 234,5" as "1.234,5". A plain space counts only before a decimal comma: "555 123" is a code.
std::string_view with_dots_for_spaces(std::string_view text, Arena& arena) {
  if (text.find_first_of(" \xc2\xe2") == kNowhere || text.find('.') != kNowhere) return text;
  const bool fraction = text.find(',') != kNowhere;
  char* const begin = arena.allocate(text.size());
  char* to = begin;
  while (!text.empty()) {
    const size_t space = text.starts_with("\u202f")   ? 3
                         : text.starts_with("\u00a0") ? 2
                                                      : size_t{fraction && text[0] == ' '};
    *to++ = space > 0 ? '.' : text[0];
    text.remove_prefix(std::max<size_t>(space, 1));
  }
  return {begin, to};
}

}  // namespace

size_t split_row(std::string_view text, char delimiter, RawCells& cells) {
  cells.clear();
  for (size_t start = 0;;) {
    size_t end = start;
    while (end < text.size() && text[end] == ' ' && pads_quotes(delimiter)) ++end;
    if (text.substr(end).starts_with('"')) {
      const size_t after = after_closing_quote(text, end, delimiter);
      if (after == text.size() || (after != kNowhere && ends_cell(text[after], delimiter))) {
        end = after;
      }
    }
    while (end < text.size() && !ends_cell(text[end], delimiter)) ++end;
    cells.push_back(text.substr(start, end - start));
    if (end == text.size() || text[end] != delimiter) return end;
    start = end + 1;
  }
}

TableTraits find_cells(std::string_view text, char delimiter, Offsets& cell_ends,
                       Offsets& row_ends) {
  TableTraits traits = mark_cells(text, delimiter, cell_ends, row_ends);
  if (traits.stray_quotes) {
    traits =
        mark_cells(without_stray_quotes(text, delimiter, false), delimiter, cell_ends, row_ends);
    traits.stray_quotes = true;
  }
  return traits;
}

size_t whole_rows(std::string_view text, char delimiter) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // It may be half of a CRLF.
  if (text.find('"') == kNowhere) return after_last_line_end(text);
  const RowsEnd end = last_row_end(text, delimiter);
  if (!end.stray_quotes) return end.size;
  return last_row_end(without_stray_quotes(text, delimiter, true), delimiter).size;
}

Quoting quoting_of(std::string_view cell) {
  if (!cell.starts_with('"')) return Quoting::kNone;
  const size_t end = after_closing_quote(cell, 0, '\n');
  if (end == kNowhere) return Quoting::kUnclosed;
  return end == cell.size() ? Quoting::kQuoted : Quoting::kPartly;
}

std::string_view unquoted(std::string_view cell, Arena& arena) {
  if (!cell.starts_with('"')) return cell;
  if (cell.find('"', 1) == cell.size() - 1) return cell.substr(1, cell.size() - 2);
  if (quoting_of(cell) != Quoting::kQuoted) return cell;
  const std::string_view inner = cell.substr(1, cell.rfind('"') - 1);
  char* const begin = arena.allocate(inner.size());
  char* to = begin;
  for (size_t at = 0; at < inner.size(); at += inner[at] == '"' ? 2 : 1) *to++ = inner[at];
  return {begin, to};
}

void append_quoted(Buffer& out, std::string_view text) {
  out.append('"');
  for (const char c : text) {
    if (c == '"') out.append('"');
    out.append(c);
  }
  out.append('"');
}

std::string_view with_decimal_point(std::string_view text, Arena& arena) {
  const size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() == first || !is_digit(text[first])) return {};
  if (is_address(text)) return {};
  text = with_dots_for_spaces(text, arena);
  const size_t whole = std::min(text.find_first_of(",eE"), text.size());
  const bool grouped = text.find('.') != kNowhere;
  if (grouped && text[first] == '0') return {};
  char* const begin = arena.allocate(text.size());
  char* to = begin;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool separator = grouped && at >= first && at < whole && (whole - at) % 4 == 0;
    if (separator != (text[at] == '.')) return {};
    if (!separator) *to++ = text[at] == ',' ? '.' : text[at];
  }
  return typed_cell({begin, to}).is_number() ? std::string_view(begin, to) : std::string_view();
}

}  // namespace rp
