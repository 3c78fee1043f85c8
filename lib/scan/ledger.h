// Keeps count of what was read, and applies the policy for malformed records.
#pragma once

#include "scan/sieve.h"

namespace rp {

class Ledger {
 public:
  // In a job of a pipeline, what is stored names pieces by number and counts lines from their
  // start, and the verdict is left to the pipeline. Records set aside are listed in `rejects_path`
  // unless that is empty.
  Ledger(const Settings& settings, const Pieces& pieces, std::string rejects_path, bool in_job);

  // Takes each piece's outcomes in order. Throws what must stop the command.
  void enter(const Outcome& outcome);
  void enter(const FieldReport& fields) { tally_.fields.merge(fields); }
  // Counts records that were kept at first, but that the command then dropped.
  void count_as_filtered(uint64_t records);
  // Counts records that a join found no match for, and reports them unless this is a job.
  void count_as_unmatched(uint64_t records);

  // "file:line" of a line of the block that was entered last for `piece`.
  std::string place(size_t piece, uint32_t line_in_block);

  // Reports what was set aside, and throws if the input as a whole is unusable.
  void close();
  const Tally& tally() const { return tally_; }

 private:
  struct Account {
    PieceTally tally;
    uint64_t start = 0;       // Of the piece in its text.
    uint64_t block_line = 0;  // Lines of the piece before its latest block.
    std::optional<uint64_t> lines_before;
  };

  uint64_t lines_before(size_t piece);
  void set_aside(size_t piece, const Reject& reject);
  void flush_rejects();
  [[noreturn]] void refuse(size_t piece, const Reject& reject);

  const Settings& settings_;
  const Pieces& pieces_;
  std::string rejects_path_;
  bool in_job_;
  std::vector<Account> accounts_;
  Tally tally_;
  Buffer unwritten_;
  std::optional<Output> rejects_;
};

}  // namespace rp
