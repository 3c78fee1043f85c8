// A key with a payload, as hash tables and sorts hold them, and sorting by key.
#pragma once

#include <span>
#include <vector>

#include "base/arena.h"

namespace rp {

// Followed in memory by its payload, which is aligned to 8 bytes, and then its key.
struct KeyedEntry {
  uint32_t key_size;
  uint32_t payload_size;

  // The payload is left for the caller to fill in.
  static KeyedEntry* make(Arena& arena, std::string_view key, size_t payload_size) {
    auto* entry = reinterpret_cast<KeyedEntry*>(
        arena.allocate(sizeof(KeyedEntry) + payload_size + key.size()));
    *entry = {static_cast<uint32_t>(key.size()), static_cast<uint32_t>(payload_size)};
    std::copy(key.begin(), key.end(), entry->payload() + payload_size);
    return entry;
  }

  char* payload() { return reinterpret_cast<char*>(this + 1); }
  std::string_view key() { return {payload() + payload_size, key_size}; }
};

// Bytes `depth` to `depth + 8` of a padded key as a number that sorts like them; zeros past its
// end.
inline uint64_t key_word(std::string_view key, size_t depth) {
  if (depth >= key.size()) return 0;
  const uint64_t word = __builtin_bswap64(load<uint64_t>(key.data() + depth));
  const size_t left = key.size() - depth;
  return left >= 8 ? word : word & ~(~uint64_t{0} >> (8 * left));
}

struct SortItem {
  uint64_t word;  // key_word(entry->key(), 0) before sorting; anything after.
  KeyedEntry* entry;
};

// Sorts by key. No key may be another with only zeros added. Equal keys end up in any order.
void sort_items(std::span<SortItem> items);

}  // namespace rp
