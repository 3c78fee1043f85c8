// Sorting, and merging what is sorted.
#pragma once

#include "scan/reader.h"

namespace rp {

// Sorts by --key. With --partial it writes a run file instead of records. With --merge its inputs
// are such files, of which --bin K/N takes just the K-th of N ranges of keys.
void sort_records(Reader& reader, const Options& options, Sink& out);

// Sorts by --key into one file for each bin of --pivots.
std::vector<Written> sort_into_bins(Reader& reader, const Options& options);

// Merges inputs that are sorted by --key. Throws Error at a record that is out of order.
void merge_sorted(Reader& reader, const Options& options, Sink& out);

}  // namespace rp
