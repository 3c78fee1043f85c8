// A hash table of entries, filled a batch of keys at a time so that its cache misses overlap.
#pragma once

#include "ops/entry.h"

namespace rp {

// Encoded keys, end to end.
class KeyBatch {
 public:
  void clear() {
    bytes.clear();
    ends_.assign(1, 0);
  }
  // Closes the key that was appended to `bytes`.
  void end_key() { ends_.push_back(bytes.size()); }
  size_t size() const { return ends_.size() - 1; }
  std::string_view operator[](size_t i) const {
    return {bytes.data() + ends_[i], ends_[i + 1] - ends_[i]};
  }

  Buffer bytes;

 private:
  std::vector<size_t> ends_{0};
};

class KeyTable {
 public:
  // Sets found[i] to the entry of keys[i]. Entries that were not there get a payload of zeros, and
  // are listed in added().
  void find_or_add(const KeyBatch& keys, size_t payload_size, std::vector<KeyedEntry*>& found);
  // Likewise, but found[i] is null if there is no entry. Any number of threads may call it.
  void find(const KeyBatch& keys, std::vector<KeyedEntry*>& found) const;

  std::span<const SortItem> added() const { return std::span(items_).subspan(known_); }
  // All entries, ready for sort_items().
  std::vector<SortItem>& items() { return items_; }
  // In bytes, with what sorting and the next doubling will need.
  size_t memory() const { return arena_.used() + items_.size() * 64; }
  void clear();

 private:
  // A slot is an entry's address under the top 16 bits of its hash, or zero.
  using Slot = uint64_t;
  // Calls visit(index, slot, hash) for each key, with the slot that holds it or is free for it.
  template <class Visit>
  void for_each_slot(const KeyBatch& keys, const Visit& visit) const;
  Slot* probe(std::string_view key, uint64_t hash) const;
  void reserve(size_t entries);

  Arena arena_;
  Bytes slots_;
  size_t mask_ = 0;
  std::vector<SortItem> items_;
  size_t known_ = 0;
};

}  // namespace rp
