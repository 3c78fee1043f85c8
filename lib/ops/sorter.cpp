#include "ops/sorter.h"

#include "base/parallel.h"

namespace rp {
namespace {

// With a limit, the size of the group's key follows the position.
using GroupSize = uint32_t;

std::string_view group_of(std::string_view key) {
  return key.substr(0, load<GroupSize>(key.end() - sizeof(GroupSize)));
}

void append_position(Buffer& key, const Position& position) {
  char* to = store(key.room(kPositionSize), __builtin_bswap32(position.piece));
  store(to, __builtin_bswap64(position.ordinal << 16));  // The last two bytes fall in the padding.
  key.grow(kPositionSize);
}

// Passes the first `limit` entries of each group.
class LimitedRun final : public Run {
 public:
  LimitedRun(RunPtr run, uint64_t limit) : run_(std::move(run)), limit_(limit) {}

  bool next() override {
    do {
      if (!run_->next()) return false;
      if (group_of(run_->key) != group_) {
        group_ = group_of(run_->key);
        rank_ = 0;
      }
    } while (++rank_ > limit_);
    key = run_->key;
    payload = run_->payload;
    return true;
  }
  bool group_is_full() const { return rank_ == limit_; }

 private:
  RunPtr run_;
  uint64_t limit_;
  std::string group_;
  uint64_t rank_ = 0;
};

}  // namespace

// The records that one thread holds.
class alignas(64) Sorter::Pile {
 public:
  Pile(Sorter& sorter, const Writer& writer)
      : reader_(sorter.reader_),
        ranking_(sorter.ranking_),
        spill_(sorter.spill_),
        writer_(writer) {}

  void add(Sieve& sieve) {
    if (ranking_.limit) find_cutoffs(sieve);
    for (size_t i = 0; i < sieve.kept().size(); ++i) add(sieve, i);
    const uint64_t budget = reader_.settings().memory / reader_.settings().threads;
    if (ranking_.limit && (items_.size() > 2 * survivors_ + 256 || memory() > budget)) prune();
    if (memory() <= (ranking_.limit && items_.size() == survivors_ ? budget / 3 : budget)) return;
    spill_.add(*sorted());
    cutoffs_.clear();
    arena_.clear();
    items_.clear();
    survivors_ = 0;
  }

  RunPtr sorted() {
    sort_items(items_);
    return std::make_unique<ItemRun>(items_);
  }

 private:
  size_t memory() const {
    return arena_.used() + 3 * items_.size() * sizeof(SortItem) + cutoffs_.memory();
  }

  void find_cutoffs(Sieve& sieve) {
    groups_.clear();
    groups_.bytes.room(0);
    const size_t count = ranking_.group.empty() ? 1 : sieve.kept().size();
    for (size_t i = 0; i < count && i < sieve.kept().size(); ++i) {
      ranking_.group.encode(sieve.values(sieve.kept()[i]), sieve.arena(), groups_.bytes);
      groups_.end_key();
    }
    cutoffs_.find(groups_, found_);
  }

  void add(Sieve& sieve, size_t i) {
    const uint32_t row = sieve.kept()[i];
    const size_t group = ranking_.group.empty() ? 0 : i;
    key_.clear();
    if (ranking_.limit && !ranking_.group.empty()) key_.append(groups_[group]);
    ranking_.order.encode(sieve.values(row), sieve.arena(), key_);
    append_position(key_, sieve.position(row));
    if (ranking_.limit) {
      if (KeyedEntry* cutoff = found_[group];
          cutoff != nullptr && is_past(load<KeyedEntry*>(cutoff->payload())->key()))
        return;
      key_.grow_to(store<GroupSize>(key_.room(sizeof(GroupSize)), groups_[group].size()));
    }
    record_.clear();
    reader_.append_record(writer_, sieve, row, record_);
    keep(arena_, items_, key_.view(), record_.view());
  }

  bool is_past(std::string_view cutoff) const {
    const uint64_t mine = key_word(key_.view(), 0);
    const uint64_t theirs = key_word(cutoff, 0);
    return mine != theirs ? mine > theirs : key_.view() > cutoff;
  }

  static KeyedEntry* keep(Arena& arena, std::vector<SortItem>& items, std::string_view key,
                          std::string_view record) {
    KeyedEntry* entry = KeyedEntry::make(arena, key, record.size());
    std::copy(record.begin(), record.end(), entry->payload());
    items.push_back({key_word(key, 0), entry});
    return entry;
  }

  // Drops what is beyond the limit, and notes the last record of each full group: nothing after
  // that one needs to be kept from now on.
  void prune() {
    Arena arena;
    std::vector<SortItem> items;
    std::vector<KeyedEntry*> last;
    groups_.clear();
    for (LimitedRun run(sorted(), ranking_.limit.value_or(0)); run.next();) {
      KeyedEntry* entry = keep(arena, items, run.key, run.payload);
      if (!run.group_is_full()) continue;
      groups_.bytes.append(group_of(run.key));
      groups_.end_key();
      last.push_back(entry);
    }
    arena_ = std::move(arena);
    items_ = std::move(items);
    survivors_ = items_.size();
    cutoffs_.clear();
    cutoffs_.find_or_add(groups_, sizeof(void*), found_);
    for (size_t i = 0; i < last.size(); ++i) store(found_[i]->payload(), last[i]);
  }

  Reader& reader_;
  const Ranking& ranking_;
  Spill& spill_;
  const Writer& writer_;
  Arena arena_;
  std::vector<SortItem> items_;
  size_t survivors_ = 0;  // Of the last pruning.
  KeyTable cutoffs_;
  KeyBatch groups_;
  std::vector<KeyedEntry*> found_;
  Buffer key_;
  Buffer record_;
};

Sorter::Sorter(Reader& reader, Ranking ranking)
    : reader_(reader), ranking_(std::move(ranking)), spill_(reader.settings().memory) {}

Sorter::~Sorter() = default;

RunPtr Sorter::sort(const Writer& writer) {
  piles_.resize(reader_.settings().threads);
  for (auto& pile : piles_) pile = std::make_unique<Pile>(*this, writer);
  Runs runs(reader_.scan(
      [&](size_t thread, Sieve& sieve, Buffer& /*out*/) { piles_[thread]->add(sieve); }));
  run_threads(runs.size(), [&](size_t i) { runs[i] = piles_[i]->sorted(); });
  for (RunPtr& run : spill_.take()) runs.push_back(std::move(run));
  RunPtr all = runs.size() == 1 ? std::move(runs[0]) : std::make_unique<MergedRun>(std::move(runs));
  if (!ranking_.limit) return all;
  return std::make_unique<LimitedRun>(std::move(all), *ranking_.limit);
}

void write_records(Run& run, Writer& writer, size_t threads) {
  Gatherer out(writer, threads > 1);
  while (run.next()) out.buffer().append(run.payload);
  out.flush();
  writer.finish();
}

}  // namespace rp
