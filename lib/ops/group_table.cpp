#include "ops/group_table.h"

namespace rp {
namespace {

// Saves each state as it comes up, and destroys it while it is still in the cache.
class SavedRun final : public ItemRun {
 public:
  SavedRun(std::span<const SortItem> items, const Grouping& grouping, size_t& released)
      : ItemRun(items), grouping_(grouping), released_(released) {}

  bool next() override {
    if (!ItemRun::next()) return false;
    saved_.clear();
    if (payload.size() == grouping_.group_size) {
      grouping_.save(payload.data(), saved_);
      grouping_.destroy(const_cast<char*>(payload.data()));
    } else {
      put(saved_, load<uint64_t>(payload.data()));
    }
    ++released_;
    payload = saved_.view();
    return true;
  }

 private:
  const Grouping& grouping_;
  size_t& released_;
  Buffer saved_;
};

}  // namespace

void GroupTable::add(Sieve& sieve) {
  keys_.clear();
  for (const uint32_t row : sieve.kept()) {
    grouping_.key.encode(sieve.values(row), sieve.arena(), keys_.bytes);
    keys_.end_key();
  }
  keys_.bytes.room(0);  // Even empty keys need an address.
  table_.find_or_add(keys_, grouping_.group_size, found_);
  for (const SortItem& item : table_.added()) grouping_.create(item.entry->payload());
  for (const auto& aggregator : grouping_.aggregators) heap_ += aggregator->add(found_, sieve);
  for (size_t list = 0; list < grouping_.listed.size(); ++list) list_values(sieve, list);
}

void GroupTable::list_values(Sieve& sieve, size_t list) {
  value_keys_.clear();
  for (size_t i = 0; i < keys_.size(); ++i) {
    const Value& value = sieve.values(sieve.kept()[i])[grouping_.listed[list]];
    if (value.is_absent()) continue;
    value_keys_.bytes.append(keys_[i]);
    value_keys_.bytes.append(static_cast<char>(list + 1));
    encode_value(value_keys_.bytes, value);
    value_keys_.end_key();
  }
  table_.find_or_add(value_keys_, sizeof(uint64_t), found_);
  for (KeyedEntry* entry : found_) store(entry->payload(), load<uint64_t>(entry->payload()) + 1);
}

RunPtr GroupTable::sorted() {
  sort_items(table_.items());
  return std::make_unique<SavedRun>(table_.items(), grouping_, released_);
}

void GroupTable::clear() {
  for (const SortItem& item : std::span(table_.items()).subspan(released_)) {
    if (item.entry->payload_size == grouping_.group_size) grouping_.destroy(item.entry->payload());
  }
  table_.clear();
  heap_ = released_ = 0;
}

}  // namespace rp
