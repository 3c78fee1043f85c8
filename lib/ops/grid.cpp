#include "ops/grid.h"

namespace rp {
namespace {

void put_cell(Buffer& out, std::string_view name, const Value& value, Arena& arena) {
  if (value.kind == Kind::kMissing) return;
  out.append('\1');
  put(out, name);
  put(out, static_cast<uint64_t>(value.kind));
  put(out, text_of(value, arena));
}

}  // namespace

Grid::Grid(Reader& reader, const Strings& fields) {
  std::vector<size_t> slots;
  for (const auto& field : fields) {
    slots.push_back(reader.fields().add(field, Need::kRequired));
    column_named(reader.fields()[slots.back()].name, 0);
  }
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& out) {
        for (const uint32_t row : sieve.kept()) {
          for (const size_t slot : slots) {
            put_cell(out, reader.fields()[slot].name, sieve.values(row)[slot], sieve.arena());
          }
          if (slots.empty()) {
            const auto& members = sieve.members(row);
            for (const auto& [name, value] : members) put_cell(out, name, value, sieve.arena());
            if (members.empty() && !trim(sieve.text(row)).starts_with('{')) {
              put_cell(out, "value", Value::string(sieve.text(row)), sieve.arena());
            }
          }
          out.append('\0');
        }
      },
      this);
  rows_.finish();
}

size_t Grid::column_named(std::string_view name, size_t guess) {
  if (guess < columns_.size() && columns_[guess] == name) return guess;
  const auto [place, added] = index_.emplace(name, columns_.size());
  if (added) columns_.emplace_back(name);
  return place->second;
}

// Replaces names by column numbers, which only the ordered part of reading can give.
void Grid::write(std::string_view rows) {
  Buffer row;
  for (BinaryReader in(rows); !in.done(); row.clear()) {
    for (size_t column = 0; in.number() != 0; ++column) {
      column = column_named(in.text(), column);
      put(row, column);
      put(row, in.number());
      put(row, in.text());
    }
    rows_.add("", row.view());
  }
}

void Grid::for_each_row(const std::function<void(const Cells&)>& visit) const {
  Cells cells;
  for (const RunPtr rows = read_run(spool_.read(), "temporary file"); rows->next();) {
    cells.assign(columns_.size(), {});
    for (BinaryReader in(rows->payload); !in.done();) {
      Cell& cell = cells[in.number()];
      cell.kind = static_cast<Kind>(in.number());
      cell.text = in.text();
    }
    visit(cells);
  }
}

}  // namespace rp
