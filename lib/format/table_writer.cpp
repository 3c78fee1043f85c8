// Writing the rows of several CSV or TSV files under one header. The result reads back to the same
// values without --delimiter, --skip-lines or --decimal-comma.
#include <algorithm>
#include <unordered_map>

#include "format/line_based.h"
#include "format/table.h"

namespace rp {
namespace {

constexpr size_t kAbsent = ~size_t{0};

class TableWriter final : public Writer {
 public:
  TableWriter(const std::vector<const TableLayout*>& layouts, Sink& out) : Writer(out) {
    const Table& first = layouts[0]->table();
    const auto all = [&](const auto& test) {
      return std::all_of(layouts.begin(), layouts.end(), [&](auto* l) { return test(l->table()); });
    };
    std::unordered_map<std::string, size_t> places;
    for (const TableLayout* layout : layouts) {
      for (const TableColumn& column : layout->table().columns) {
        if (places.emplace(column.name, columns_.size()).second) columns_.push_back(column);
      }
    }
    const std::string_view known = first.style.delimiters;
    const bool shared = columns_.size() > 1 && known.find(first.delimiter) != std::string::npos &&
                        all([&](const Table& t) { return t.delimiter == first.delimiter; });
    delimiter_ = shared ? first.delimiter : known[0];
    // A lone column with a delimiter in its cells would pass for a table under a title.
    special_ = columns_.size() == 1 ? std::string(known) : cat(delimiter_);
    plain_quotes_ = first.style.plain_quotes;

    const bool keep_header = first.evident && first.delimiter == delimiter_ &&
                             first.columns.size() == columns_.size() &&
                             (!first.padded || all([](const Table& t) { return t.padded; }));
    header_ = keep_header ? first.header + '\n' : spell_header(known);
    for (const TableLayout* layout : layouts) {
      const Table& table = layout->table();
      Mapping mapping{.sources = std::vector(columns_.size(), kAbsent)};
      mapping.verbatim = table.columns.size() == columns_.size() && columns_.size() > 1 &&
                         table.delimiter == delimiter_ && !table.decimal_comma &&
                         table.padded == (keep_header && first.padded) &&
                         table.columns.back().unnamed == columns_.back().unnamed;
      // A row may lack an unnamed last cell, and then would not fit a header that spells it.
      mapping.verbatim = mapping.verbatim && (keep_header || !columns_.back().unnamed);
      for (size_t i = 0; i < table.columns.size(); ++i) {
        mapping.sources[places[table.columns[i].name]] = i;
        mapping.verbatim = mapping.verbatim && places[table.columns[i].name] == i;
      }
      verbatim_ = verbatim_ && mapping.verbatim;
      mappings_.emplace(layout->spelling(), std::move(mapping));
    }
  }

  void append(const Layout& layout, std::string_view record, Buffer& out) const override {
    const auto& source = static_cast<const TableLayout&>(layout);
    // Another neighbour could close a quote that is plain text here.
    const bool settled = !plain_quotes_ || record.find('"') == std::string_view::npos;
    if (settled && verbatim_) return Writer::append(layout, record, out);
    const auto found = mappings_.find(source.spelling());
    if (found == mappings_.end()) throw Error("a file's header changed while it was being read");
    const Mapping& mapping = found->second;
    if (settled && mapping.verbatim) return Writer::append(layout, record, out);

    thread_local RawCells cells;
    split_row(record, source.table().delimiter, cells);
    const auto unclosed = [&](auto cell) {
      return source.table().quoting(cell) == Quoting::kUnclosed;
    };
    if (mapping.verbatim && std::none_of(cells.begin(), cells.end(), unclosed)) {
      return Writer::append(layout, record, out);
    }
    for (const size_t column : mapping.sources) {
      if (column < cells.size()) append_cell(source.table(), column, cells[column], out);
      out.append(delimiter_);
    }
    out.end()[-1] = '\n';
  }

  void write(std::string_view records) override {
    finish();
    out_.write(records);
  }
  void finish() override {
    if (!header_.empty()) out_.write(std::exchange(header_, ""));
  }

 private:
  struct Mapping {
    std::vector<size_t> sources;  // By column of the output: the column of the input.
    bool verbatim = false;
  };

  std::string spell_header(std::string_view delimiters) const {
    const std::string special = cat(delimiters, "\"\r\n");
    Buffer line;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string& name = columns_[i].name;
      if (columns_[i].unnamed && cat(name, '_').starts_with(made_up_name(i) + '_')) {
        append_quoted(line, "");  // A row with blanks could pass for a title.
      } else if (name.find_first_of(special) != std::string::npos || could_be_a_directive(name) ||
                 name.starts_with(kByteOrderMark)) {
        append_quoted(line, name);
      } else {
        line.append(name);
      }
      line.append(i + 1 == columns_.size() ? '\n' : delimiter_);
    }
    return std::string(line.view());
  }

  void append_cell(const Table& table, size_t column, std::string_view cell, Buffer& out) const {
    cell = table.unpadded(cell);
    if (!table.columns[column].strings && (table.decimal_comma || table.delimiter == ';')) {
      thread_local Arena arena;
      arena.clear();
      const std::string_view text = unquoted(cell, arena);
      if (delimiter_ != ';' && table.in_doubt(text, arena)) {
        throw Error(explain_doubt(table.columns[column], text));
      }
      const std::string_view number =
          table.decimal_comma ? table.columns[column].number_in(without_padding(text), arena) : "";
      if (!number.empty()) return out.append(number);
    }
    const bool plain =
        !without_padding(cell).starts_with('"') && cell.find_first_of(special_) == kAbsent;
    if (plain || quoting_of(cell) == Quoting::kQuoted) return out.append(cell);
    append_quoted(out, cell);
  }

  std::vector<TableColumn> columns_;
  char delimiter_;
  std::string special_;  // A cell with one of these needs quotes.
  bool plain_quotes_;
  std::string header_;  // Until it is written.
  std::unordered_map<size_t, Mapping> mappings_;
  bool verbatim_ = true;  // All of them are.
};

}  // namespace

std::unique_ptr<Writer> make_table_writer(const std::vector<LayoutPtr>& layouts, Sink& out) {
  std::vector<const TableLayout*> tables;
  for (const LayoutPtr& layout : layouts) {
    const auto* table = static_cast<const TableLayout*>(layout.get());
    if (!table->table().columns.empty()) tables.push_back(table);
  }
  if (tables.empty()) return std::make_unique<Writer>(out);
  return std::make_unique<TableWriter>(tables, out);
}

}  // namespace rp
