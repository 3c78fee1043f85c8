// Records as rows and columns. The columns are known only at the end, so the rows are spooled.
#pragma once

#include <map>

#include "ops/run.h"
#include "scan/reader.h"

namespace rp {

struct Cell {
  std::string_view text;
  Kind kind = Kind::kMissing;
};
using Cells = std::vector<Cell>;

class Grid final : private Sink {
 public:
  // Reads the input. The columns are `fields`, or else all fields in order of first appearance.
  Grid(Reader& reader, const Strings& fields);

  const Strings& columns() const { return columns_; }
  // Calls `visit` with one cell for each column, row by row.
  void for_each_row(const std::function<void(const Cells&)>& visit) const;

 private:
  void write(std::string_view rows) override;
  size_t column_named(std::string_view name, size_t guess);

  Strings columns_;
  std::map<std::string, size_t, std::less<>> index_;
  Spool spool_{16 * kMiB};
  RunWriter rows_{spool_};
};

}  // namespace rp
