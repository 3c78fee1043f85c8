#include "ops/key_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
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

template <class Visit>
void KeyTable::for_each_slot(const KeyBatch& keys, const Visit& visit) const {
  constexpr size_t kAhead = 16;  // A slot is fetched twice this far ahead, and its entry this far.
  thread_local std::vector<uint64_t> storage;
  const size_t count = keys.size();
  storage.resize(count + 2 * kAhead);
  uint64_t* hashes = storage.data();
  for (size_t i = 0; i < count; ++i) hashes[i] = hash_of(keys[i]);
  const auto* slots = reinterpret_cast<const Slot*>(slots_.get());
  for (size_t i = 0; i < count; ++i) {
    __builtin_prefetch(&slots[hashes[i + 2 * kAhead] & mask_]);
    const Slot soon = slots[hashes[i + kAhead] & mask_];
    __builtin_prefetch(entry_in(soon));
    __builtin_prefetch(entry_in(soon + 63));
    visit(i, *probe(keys[i], hashes[i]), hashes[i]);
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

[[gnu::flatten]] void KeyTable::find_or_add(const KeyBatch& keys, size_t payload_size,
                                            std::vector<KeyedEntry*>& found) {
  known_ = items_.size();
  reserve(known_ + keys.size());
  found.resize(keys.size());
  for_each_slot(keys, [&, entries = found.data()](size_t i, Slot& slot, uint64_t hash) {
    if (slot == 0) {
      KeyedEntry* entry = KeyedEntry::make(arena_, keys[i], payload_size);
      std::fill_n(entry->payload(), payload_size, 0);
      items_.push_back({key_word(keys[i], 0), entry});
      slot = slot_for(entry, hash);
    }
    entries[i] = entry_in(slot);
  });
}

[[gnu::flatten]] void KeyTable::find(const KeyBatch& keys, std::vector<KeyedEntry*>& found) const {
  found.assign(keys.size(), nullptr);
  if (items_.empty()) return;
  for_each_slot(keys, [&](size_t i, Slot& slot, uint64_t /*hash*/) { found[i] = entry_in(slot); });
}

[[gnu::noinline]] void KeyTable::reserve(size_t entries) {
  if ((entries < 200'000 ? 3 : 2) * entries < mask_) return;
  // Small tables grow fourfold, which saves most of the rehashing.
  const size_t count =
      std::bit_ceil(std::max<size_t>(entries, 256) * (entries < 200'000 ? 4 : 2) + 2);
  slots_.reset();
  slots_ = allocate_bytes(count * sizeof(Slot));
  mask_ = count - 1;
  auto* slots = reinterpret_cast<Slot*>(slots_.get());
  std::fill_n(slots, count, 0);
  std::array<uint64_t, 64> hashes;
  for (size_t first = 0; first < items_.size(); first += hashes.size()) {
    const auto batch =
        std::span(items_).subspan(first, std::min(hashes.size(), items_.size() - first));
    for (size_t i = 0; i < batch.size(); ++i) {
      hashes[i] = hash_of(batch[i].entry->key());
      __builtin_prefetch(&slots[hashes[i] & mask_], 1);
    }
    for (size_t i = 0; i < batch.size(); ++i) {
      size_t at = hashes[i] & mask_;
      while (slots[at] != 0) at = (at + 1) & mask_;
      slots[at] = slot_for(batch[i].entry, hashes[i]);
    }
  }
}

void KeyTable::clear() {
  if (slots_) std::fill_n(reinterpret_cast<Slot*>(slots_.get()), mask_ + 1, 0);
  arena_.clear();
  items_.clear();
  known_ = 0;
}

}  // namespace rp
