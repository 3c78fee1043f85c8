// The groups that one thread has seen since it last spilled.
#pragma once

#include "ops/grouping.h"
#include "ops/key_table.h"
#include "ops/run.h"

namespace rp {

class alignas(64) GroupTable {
 public:
  explicit GroupTable(const Grouping& grouping) : grouping_(grouping) {}
  GroupTable(const GroupTable&) = delete;
  GroupTable& operator=(const GroupTable&) = delete;
  ~GroupTable() { clear(); }

  void add(Sieve& sieve);
  size_t memory() const { return table_.memory() + heap_; }
  bool empty() { return table_.items().empty(); }
  // The groups in order, with their states saved. Only clear() may follow, once it has been read.
  RunPtr sorted();
  void clear();

 private:
  void list_values(Sieve& sieve, size_t list);

  const Grouping& grouping_;
  KeyTable table_;
  size_t heap_ = 0;
  size_t released_ = 0;  // How many of the sorted entries have had their states destroyed.
  KeyBatch keys_;
  KeyBatch value_keys_;
  std::vector<KeyedEntry*> found_;
};

}  // namespace rp
