// Pivots: the boundaries that cut records into bins of about equal size.
//
// A pivot file has a line of JSON for each bin: {"bin":1,"records":250,"upper":[17]}. A record goes
// in the first bin whose `upper` its key does not exceed, and else in the last.
#pragma once

#include "record/key.h"
#include "scan/reader.h"

namespace rp {

constexpr size_t kMostBins = 100'000;

// Reads an option that gives a number of bins. Throws UsageError.
size_t bin_count(const Options& options, std::string_view name, size_t otherwise);

// Samples the records by --key, and writes the pivots of --number bins. With --merge the inputs are
// pivot files of parts of the data.
void find_pivots(Reader& reader, const Options& options, Sink& out);

// The encoded upper key of each bin but the last. Throws Error.
Strings read_pivots(const std::string& path, const Key& key);

// A key, and how much of the data it stands for.
struct Sample {
  std::string key;
  uint64_t weight = 0;
};

// For each of `bins` bins, its highest key and its weight. Equal keys share a bin.
std::vector<Sample> quantiles(std::vector<Sample> samples, size_t bins);

}  // namespace rp
