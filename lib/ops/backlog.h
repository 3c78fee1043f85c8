// For work that goes by key but must keep the order of the input, when the keys do not fit in
// memory: the records wait in a file while only their keys are sorted.
#pragma once

#include "ops/run.h"

namespace rp {

// A stable sort of keys with payloads, at any size. No key may be the start of another.
class PairSorter {
 public:
  explicit PairSorter(uint64_t memory) : memory_(memory), spill_(memory) {}

  void add(std::string_view key, std::string_view payload);
  // Call it once. The run lasts as long as the sorter.
  RunPtr sorted();

 private:
  uint64_t memory_;
  uint64_t added_ = 0;
  Arena arena_;
  std::vector<SortItem> items_;
  Spill spill_;
  Buffer key_;
};

class Backlog {
 public:
  explicit Backlog(uint64_t memory);

  // A record without a key gets no ticket.
  void add(std::string_view key, std::string_view record);
  // A ticket for each record, as payloads in the order of the keys, and then of the records.
  RunPtr tickets() { return tickets_.sorted(); }
  // Leaves a note for the record with this ticket.
  void note(std::string_view ticket, std::string_view text) { notes_.add(ticket, text); }

  // Gives back the records in the order in which they were added. For each, `visit` gets its
  // notes, in order, and then nothing.
  using Visit = std::function<void(std::string_view record, std::optional<std::string_view> note)>;
  void replay(const Visit& visit);

 private:
  uint64_t added_ = 0;
  Spool spool_;
  RunWriter records_{spool_};
  PairSorter tickets_;
  PairSorter notes_;
};

}  // namespace rp
