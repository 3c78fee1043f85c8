// The columns of a CSV or TSV file.
#pragma once

#include "format/table.h"
#include "plan/stream.h"
#include "scan/text_file.h"

namespace rp {

// None if the file is empty, or of another format.
inline Strings column_names(const TextFile& file) {
  Strings names;
  if (!is_table(file.format())) return names;
  for (const TableColumn& column : static_cast<const TableLayout&>(*file.layout()).table().columns)
    names.push_back(column.name);
  return names;
}

}  // namespace rp
