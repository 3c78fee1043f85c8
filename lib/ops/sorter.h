// A stable sort of records at any size, which can keep just the first few of each group.
#pragma once

#include <deque>

#include "ops/key_table.h"
#include "ops/run.h"
#include "record/key.h"
#include "scan/reader.h"

namespace rp {

// A key ends with its record's position, so no two are equal.
constexpr size_t kPositionSize = 10;

struct Ranking {
  Key group;  // Goes before `order`.
  Key order;
  std::optional<uint64_t> limit;  // For each group.
};

class Sorter {
 public:
  Sorter(Reader& reader, Ranking ranking);
  Sorter(const Sorter&) = delete;
  Sorter& operator=(const Sorter&) = delete;
  ~Sorter();

  // Reads the input. The payloads are records for `writer`, and the run lasts as long as the
  // Sorter.
  RunPtr sort(const Writer& writer);

 private:
  class Pile;

  Reader& reader_;
  Ranking ranking_;
  Spill spill_;
  std::vector<std::unique_ptr<Pile>> piles_;
};

// Writes the payloads of a run, on a second thread if there are more, and finishes the writer.
void write_records(Run& run, Writer& writer, size_t threads = 1);

}  // namespace rp
