#include "ops/grid.h"

#include "base/binary.h"

namespace rp {

// A row is stored as its cells, each the column plus one, the kind and the text, and then a zero.
Grid::Grid(Reader& reader, const Selection& selection) : store_(selection) {
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& out) {
        Columns columns = selection.columns();
        for (const uint32_t row : sieve.kept()) {
          selection.for_each_cell(sieve, row, columns, [&](size_t column, const Value& value) {
            put(out, column + 1);
            put(out, static_cast<uint64_t>(value.kind));
            put(out, text_of(value, sieve.arena()));
          });
          out.append('\0');
        }
        BlockStore::label(out, columns);
      },
      &store_);
}

void Grid::for_each_row(const std::function<void(const Cells&)>& visit) const {
  Cells cells;
  store_.for_each([&](std::string_view rows, const BlockStore::Places& places) {
    for (BinaryReader in(rows); !in.done(); visit(cells)) {
      cells.assign(columns().size(), {});
      while (const size_t column = in.number()) {
        Cell& cell = cells[places[column - 1]];
        cell.kind = static_cast<Kind>(in.number());
        cell.text = in.text();
      }
    }
  });
}

}  // namespace rp
