#include "ops/show.h"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>

#include "base/utf8.h"
#include "ops/delimited.h"
#include "ops/grid.h"
#include "record/number.h"

namespace rp {
namespace {

Cells heading_of(const Grid& grid) {
  Cells cells;
  for (const auto& name : grid.columns()) cells.push_back({name, Kind::kString});
  return cells;
}

// The columns that valid UTF-8 takes on a terminal.
size_t display_width(const std::string& text) {
  if (count_characters(text) == text.size()) return text.size();
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  std::wstring wide(text.size(), L'\0');
  std::mbstowcs(wide.data(), text.c_str(), wide.size());
  const int width = wcswidth(wide.c_str(), wide.size());
  uselocale(before);
  return width < 0 ? count_characters(text) : width;
}

double magnitude_of(const Cell& cell) {
  return cell.kind == Kind::kNumber ? std::abs(to_double(typed_cell(cell.text))) : 0;
}

class Table {
 public:
  Table(const Grid& grid, std::optional<size_t> bar) : bar_(bar), columns_(grid.columns().size()) {
    measure(heading_of(grid), false);
    grid.for_each_row([&](const Cells& cells) { measure(cells, true); });
  }

  void append_row(const Cells& cells, Buffer& out) const {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string text = printable(cells[i].text);
      const size_t gap = columns_[i].width - std::min(columns_[i].width, display_width(text));
      line.append(columns_[i].numeric ? gap : 0, ' ').append(text);
      line.append(columns_[i].numeric ? 2 : gap + 2, ' ');
    }
    if (bar_ && longest_ > 0) line += bar_of(cells[*bar_]);
    out.append({line.data(), line.find_last_not_of(' ') + 1});
    out.append('\n');
  }

 private:
  struct Column {
    size_t width = 0;
    bool numeric = true;
  };

  void measure(const Cells& cells, bool data) {
    constexpr size_t kWidest = 200;  // A longer cell pushes only its own row out of line.
    for (size_t i = 0; i < cells.size(); ++i) {
      columns_[i].width =
          std::clamp(display_width(printable(cells[i].text)), columns_[i].width, kWidest);
      if (data && cells[i].kind != Kind::kNumber && cells[i].kind < Kind::kNull)
        columns_[i].numeric = false;
    }
    if (bar_) longest_ = std::max(longest_, magnitude_of(cells[*bar_]));
  }

  std::string bar_of(const Cell& cell) const {
    constexpr double kLongest = 30;
    constexpr std::string_view kEighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const auto eighths =
        static_cast<size_t>(std::ceil(std::fmin(magnitude_of(cell) / longest_, 1) * kLongest * 8));
    std::string bar;
    for (size_t i = 0; i < eighths / 8; ++i) bar += cell.text.starts_with('-') ? "░" : "█";
    return cat(bar, kEighths[eighths % 8]);
  }

  std::optional<size_t> bar_;
  std::vector<Column> columns_;
  double longest_ = 0;
};

void write_table(const Grid& grid, const std::optional<std::string>& bar, Gatherer& out) {
  const Strings& columns = grid.columns();
  const size_t column = std::find(columns.begin(), columns.end(), bar) - columns.begin();
  if (columns.empty()) return;
  if (bar && column == columns.size())
    throw UsageError("--fields must include '", *bar, "' for --bar");
  const Table table(grid, bar ? std::optional(column) : std::nullopt);
  table.append_row(heading_of(grid), out.buffer());
  grid.for_each_row([&](const Cells& cells) { table.append_row(cells, out.buffer()); });
}

// Puts "[" or "," before each line.
class JsonArray final : public Sink {
 public:
  explicit JsonArray(Sink& out) : out_(out) {}
  void write(std::string_view elements) override {
    if (std::exchange(empty_, false)) {
      out_.write("[");
      elements.remove_prefix(1);
    }
    out_.write(elements);
  }
  void finish() { out_.write(empty_ ? "[]\n" : "\n]\n"); }

 private:
  Sink& out_;
  bool empty_ = true;
};

void write_json_array(Reader& reader, Sink& out) {
  JsonArray array(out);
  reader.scan(
      [](size_t /*thread*/, Sieve& sieve, Buffer& elements) {
        for (const uint32_t row : sieve.kept()) {
          elements.append(",\n");
          sieve.append_json(row, elements);
        }
      },
      &array);
  array.finish();
}

size_t styles_given(const Options& options) {
  return std::ranges::count_if(Strings{"bar", "csv", "tsv", "json"},
                               [&](const auto& style) { return options.has(style); });
}

}  // namespace

void choose_style(Options& options) {
  const std::string name = ascii_lower(without_compression_extension(options.text("output")));
  for (const std::string_view style : {"csv", "tsv", "json"}) {
    if (styles_given(options) == 0 && name.ends_with(cat('.', style))) options.add(style);
  }
}

void show(Reader& reader, const Options& options, Sink& out) {
  if (styles_given(options) > 1) {
    throw UsageError("give one of --bar, --csv, --tsv and --json");
  }
  if (options.has("json")) {
    if (options.has("fields"))
      throw UsageError("--json writes whole records, and takes no --fields");
    return write_json_array(reader, out);
  }
  std::optional<std::string> bar = options.find("bar");
  if (bar) bar = reader.fields()[reader.fields().add(*bar, Need::kNumeric)].name;
  const Strings fields = options.all("fields");
  const Selection selection(reader, fields.empty() ? fields : split_field_list(join(fields, ",")));
  if (options.has("csv") || options.has("tsv"))
    return write_delimited(reader, selection, options.has("csv") ? ',' : '\t', out);
  Gatherer lines(out);
  write_table(Grid(reader, selection), bar, lines);
  lines.flush();
}

}  // namespace rp
