#include "ops/delimited.h"

#include <algorithm>
#include <array>

namespace rp {
namespace {

// A line with nothing on it would not count as a row.
constexpr std::string_view kLoneEmptyCell = "\"\"";

// Other delimiters are quoted too, lest a reader take one of them for the file's.
bool needs_quotes(std::string_view text, char delimiter) {
  static constexpr auto kSpecial = [] {
    std::array<uint8_t, 256> special{};
    for (const uint8_t c : std::string_view("\"\n\r;\t")) special[c] = 3;
    special[','] = special['|'] = 1;
    return special;
  }();
  uint8_t found = 0;
  for (const uint8_t c : text) found |= kSpecial[c];
  return found > (delimiter == ',' ? 0 : 1);
}

// A spreadsheet would run such text as a formula. It shows what follows an apostrophe as text.
bool is_formula(std::string_view text) {
  const char c = text.empty() ? '\0' : text[0];
  return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r' || c == '\n';
}

void append_cell(Buffer& out, const Value& value, char delimiter) {
  if (!value.is_string() && !value.is_container()) return append_text(out, value);
  const std::string_view text = value.text();
  const bool quoted = needs_quotes(text, delimiter);
  if (quoted) out.append('"');
  if (is_formula(text)) out.append('\'');
  if (!quoted) return out.append(text);
  char* to = out.room(2 * text.size() + 1);
  for (const char c : text) {
    *to++ = c;
    *to = '"';
    to += c == '"' ? 1 : 0;
  }
  *to++ = '"';
  out.grow_to(to);
}

template <class Cell, class Append>
void append_line(Buffer& out, const std::vector<Cell>& cells, char delimiter,
                 const Append& append) {
  const size_t start = out.size();
  for (const Cell& cell : cells) {
    append(cell);
    out.append(delimiter);
  }
  if (cells.empty()) return;
  out.truncate(out.size() - 1);
  if (out.size() == start) out.append(kLoneEmptyCell);
  out.append('\n');
}

void append_heading(Buffer& out, const Strings& names, char delimiter) {
  append_line(out, names, delimiter,
              [&](const std::string& name) { append_cell(out, Value::string(name), delimiter); });
}

// Appends a line for each record. Returns whether each has a cell for each of `columns`.
bool append_block(Sieve& sieve, const Selection& selection, char delimiter, Columns& columns,
                  Buffer& out) {
  std::vector<Value> cells;
  size_t narrowest = SIZE_MAX;
  for (const uint32_t row : sieve.kept()) {
    cells.assign(std::max<size_t>(columns.names().size(), 1), Value());
    selection.for_each_cell(sieve, row, columns, [&](size_t column, const Value& value) {
      if (column == cells.size()) cells.emplace_back();
      cells[column] = value;
    });
    narrowest = std::min(narrowest, cells.size());
    append_line(out, cells, delimiter,
                [&](const Value& cell) { append_cell(out, cell, delimiter); });
  }
  return narrowest == columns.names().size();
}

// Writes lines from append_block() again, with their cells in other places.
void rearrange(std::string_view lines, const BlockStore::Places& places, size_t width,
               char delimiter, Buffer& out) {
  std::vector<std::string_view> cells(width);
  size_t column = 0;
  bool quoted = false;
  const char* start = lines.begin();
  for (const char& c : lines) {
    quoted ^= c == '"';
    if (quoted || (c != delimiter && c != '\n')) continue;
    const std::string_view cell(start, &c);
    if (cell != kLoneEmptyCell) cells[places[column]] = cell;
    start = &c + 1;
    ++column;
    if (c != '\n') continue;
    append_line(out, cells, delimiter, [&](std::string_view text) { out.append(text); });
    cells.assign(width, {});
    column = 0;
  }
}

// Holds back the start of the output, so that a mistake in a small job shows only its message.
class Prologue final : public Sink {
 public:
  explicit Prologue(Sink& out) : out_(out) {}
  void write(std::string_view bytes) override {
    if (!flushed_ && held.size() < BlockReader::kBlockSize) return held.append(bytes);
    flush();
    out_.write(bytes);
  }
  void flush() {
    if (!std::exchange(flushed_, true)) out_.write(held.view());
  }

  Buffer held;

 private:
  Sink& out_;
  bool flushed_ = false;
};

void write_chosen(Reader& reader, const Selection& selection, char delimiter, Sink& out) {
  Prologue lines(out);
  append_heading(lines.held, selection.columns().names(), delimiter);
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& block) {
        Columns columns = selection.columns();
        append_block(sieve, selection, delimiter, columns, block);
      },
      &lines);
  lines.flush();
}

void write_all(Reader& reader, const Selection& selection, char delimiter, Sink& out) {
  BlockStore store(selection);
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& block) {
        Columns columns;
        const bool even = append_block(sieve, selection, delimiter, columns, block);
        block.append(static_cast<char>(even));
        BlockStore::label(block, columns);
      },
      &store);
  const size_t width = store.columns().size();
  Buffer text;
  append_heading(text, store.columns(), delimiter);
  out.write(text.view());
  store.for_each([&](std::string_view lines, const BlockStore::Places& places) {
    const bool ready =
        lines.back() != 0 && places.size() == width && std::ranges::is_sorted(places);
    lines.remove_suffix(1);
    text.clear();
    if (!ready) rearrange(lines, places, width, delimiter, text);
    out.write(ready ? lines : text.view());
  });
}

}  // namespace

void write_delimited(Reader& reader, const Selection& selection, char delimiter, Sink& out) {
  (selection.fixed() ? write_chosen : write_all)(reader, selection, delimiter, out);
}

}  // namespace rp
