#include "ops/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace rp {
namespace {

constexpr uint64_t kAddressBits = (uint64_t{1} << 48) - 1;

KeyedEntry* entry_in(uint64_t slot) { return std::bit_cast<KeyedEntry*>(slot & kAddressBits); }
uint64_t slot_for(KeyedEntry* entry, uint64_t hash) {
  return std::bit_cast<uint64_t>(entry) | (hash & ~kAddressBits);
}
uint64_t hash_of(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

bool same_key(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() < 8 || a.size() > 16) return a == b;
  const size_t last = a.size() - 8;
  return ((load<uint64_t>(a.data()) ^ load<uint64_t>(b.data())) |
          (load<uint64_t>(&a[last]) ^ load<uint64_t>(&b[last]))) == 0;
}

}  // namespace

void KeyTable::hash_all(const KeyBatch& keys, std::vector<uint64_t>& hashes) const {
  const auto* slots = reinterpret_cast<const Slot*>(slots_.get());
  hashes.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    hashes[i] = hash_of(keys[i]);
    __builtin_prefetch(&slots[hashes[i] & mask_]);
  }
  for (const uint64_t hash : hashes) {
    __builtin_prefetch(entry_in(slots[hash & mask_]));
    __builtin_prefetch(entry_in(slots[hash & mask_] + 63));
  }
}

inline KeyTable::Slot* KeyTable::probe(std::string_view key, uint64_t hash) const {
  auto* slots = reinterpret_cast<Slot*>(slots_.get());
  for (size_t at = hash & mask_;; at = (at + 1) & mask_) {
    const Slot slot = slots[at];
    if (slot == 0 || ((slot ^ hash) <= kAddressBits && same_key(entry_in(slot)->key(), key))) {
      return &slots[at];
    }
  }
}

void KeyTable::find_or_add(const KeyBatch& keys, size_t payload_size,
                           std::vector<KeyedEntry*>& found) {
  thread_local std::vector<uint64_t> hashes;
  known_ = items_.size();
  reserve(known_ + keys.size());
  hash_all(keys, hashes);
  found.resize(keys.size());
  const uint64_t* hash = hashes.data();
  for (size_t i = 0; i < keys.size(); ++i) {
    Slot& slot = *probe(keys[i], hash[i]);
    if (slot == 0) {
      KeyedEntry* entry = KeyedEntry::make(arena_, keys[i], payload_size);
      std::fill_n(entry->payload(), payload_size, 0);
      items_.push_back({key_word(keys[i], 0), entry});
      slot = slot_for(entry, hash[i]);
    }
    found[i] = entry_in(slot);
  }
}

void KeyTable::find(const KeyBatch& keys, std::vector<KeyedEntry*>& found) const {
  thread_local std::vector<uint64_t> hashes;
  found.assign(keys.size(), nullptr);
  if (items_.empty()) return;
  hash_all(keys, hashes);
  for (size_t i = 0; i < keys.size(); ++i) found[i] = entry_in(*probe(keys[i], hashes[i]));
}

void KeyTable::reserve(size_t entries) {
  if (2 * entries < mask_) return;
  // Small tables grow fourfold, which saves most of the rehashing.
  const size_t count =
      std::bit_ceil(std::max<size_t>(entries, 256) * (entries < 100'000 ? 4 : 2) + 2);
  slots_.reset();
  slots_ = allocate_bytes(count * sizeof(Slot));
  mask_ = count - 1;
  auto* slots = reinterpret_cast<Slot*>(slots_.get());
  std::fill_n(slots, count, 0);
  for (const SortItem& item : items_) {
    const uint64_t hash = hash_of(item.entry->key());
    size_t at = hash & mask_;
    while (slots[at] != 0) at = (at + 1) & mask_;
    slots[at] = slot_for(item.entry, hash);
  }
}

void KeyTable::clear() {
  if (slots_) std::fill_n(reinterpret_cast<Slot*>(slots_.get()), mask_ + 1, 0);
  arena_.clear();
  items_.clear();
  known_ = 0;
}

}  // namespace rp
