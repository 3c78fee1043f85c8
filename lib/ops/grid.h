// Records as rows of cells that can be gone through several times.
#pragma once

#include "ops/columns.h"

namespace rp {

struct Cell {
  std::string_view text;
  Kind kind = Kind::kMissing;
};
using Cells = std::vector<Cell>;

class Grid {
 public:
  // Reads the input.
  Grid(Reader& reader, const Selection& selection);

  const Strings& columns() const { return store_.columns(); }
  // Calls `visit` with one cell for each column, row by row.
  void for_each_row(const std::function<void(const Cells&)>& visit) const;

 private:
  BlockStore store_;
};

}  // namespace rp
