// Records for people and spreadsheets.
#pragma once

#include "scan/reader.h"

namespace rp {

// Adds the style that the name of --output stands for, unless one is given.
void choose_style(Options& options);

// Writes a table, or as --bar, --csv, --tsv or --json say. The reader must check records in full.
void show(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
