#include "ops/backlog.h"

#include <array>

namespace rp {
namespace {

// A number as bytes that sort like it.
class Serial {
 public:
  static constexpr size_t kSize = sizeof(uint64_t);
  explicit Serial(uint64_t number) { store(bytes_.data(), __builtin_bswap64(number)); }
  std::string_view view() const { return {bytes_.data(), kSize}; }

 private:
  std::array<char, kSize> bytes_{};
};

class WithoutSerials final : public Run {
 public:
  explicit WithoutSerials(Runs runs) : merged_(std::move(runs)) {}
  bool next() override {
    if (!merged_.next()) return false;
    key = merged_.key.substr(0, merged_.key.size() - Serial::kSize);
    payload = merged_.payload;
    return true;
  }

 private:
  MergedRun merged_;
};

}  // namespace

void PairSorter::add(std::string_view key, std::string_view payload) {
  key_.clear();
  key_.append(key);
  key_.append(Serial(added_++).view());
  KeyedEntry* entry = KeyedEntry::make(arena_, key_.view(), payload.size());
  std::copy(payload.begin(), payload.end(), entry->payload());
  items_.push_back({key_word(key_.view(), 0), entry});
  if (arena_.used() + 3 * items_.size() * sizeof(SortItem) <= std::max(memory_, 64 * kKiB)) return;
  sort_items(items_);
  ItemRun run(items_);
  spill_.add(run);
  arena_.clear();
  items_.clear();
}

RunPtr PairSorter::sorted() {
  sort_items(items_);
  Runs runs = spill_.take();
  runs.push_back(std::make_unique<ItemRun>(items_));
  return std::make_unique<WithoutSerials>(std::move(runs));
}

Backlog::Backlog(uint64_t memory) : tickets_(memory / 2), notes_(memory / 2) {}

void Backlog::add(std::string_view key, std::string_view record) {
  const Serial ticket(added_++);
  records_.add("", record);
  if (!key.empty()) tickets_.add(key, ticket.view());
}

void Backlog::replay(const Visit& visit) {
  records_.finish();
  const RunPtr records = read_run(spool_.read(), "temporary file");
  const RunPtr notes = notes_.sorted();
  bool more = notes->next();
  for (uint64_t number = 0; records->next(); ++number) {
    for (; more && key_word(notes->key, 0) == number; more = notes->next()) {
      visit(records->payload, notes->payload);
    }
    visit(records->payload, std::nullopt);
  }
}

}  // namespace rp
