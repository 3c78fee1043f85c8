#include "ops/run.h"

#include <algorithm>

namespace rp {
namespace {

constexpr size_t kReadSize = 64 * kKiB;

class StoredRun final : public Run {
 public:
  StoredRun(SourcePtr source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  bool next() override {
    if (unread_.size() < 2 * kMaxVarint) refill(2 * kMaxVarint);
    if (unread_.starts_with('\0')) return false;
    if (unread_.size() < 3) cut_short();
    BinaryReader sizes(unread_);
    const size_t key_size = sizes.number() - 1;
    const size_t size = key_size + sizes.number();
    unread_ = sizes.rest();
    if (unread_.size() < size && (size > 4 * kGiB || !refill(size))) cut_short();
    key = {unread_.data(), key_size};
    payload = {unread_.data() + key_size, size - key_size};
    unread_.remove_prefix(size);
    __builtin_prefetch(unread_.data() + size);  // Other runs will have their turn before it is due.
    return true;
  }

 private:
  bool refill(size_t needed) {
    buffer_.erase_front(buffer_.size() - unread_.size());
    source_->fill(buffer_, std::max(needed, kReadSize));
    unread_ = buffer_.view();
    return unread_.size() >= needed;
  }
  [[noreturn]] void cut_short() const { throw Error(name_, ": damaged or cut short"); }

  SourcePtr source_;
  std::string name_;
  Buffer buffer_;
  std::string_view unread_;
};

}  // namespace

void RunWriter::finish(Run* run) {
  while (run != nullptr && run->next()) add(run->key, run->payload);
  out_.buffer().append('\0');
  out_.flush();
}

RunPtr read_run(SourcePtr source, std::string name) {
  return std::make_unique<StoredRun>(std::move(source), std::move(name));
}

bool ItemRun::next() {
  constexpr size_t kAhead = 32;
  if (items_.empty()) return false;
  if (items_.size() > kAhead) {
    __builtin_prefetch(items_[kAhead].entry);
    __builtin_prefetch(items_[kAhead].entry->payload() + 56);
    const std::string_view soon = items_[kAhead / 2].entry->key();
    const char* at = items_[kAhead / 2].entry->payload();
    for (const char* stop = std::min(soon.end(), at + 512); at < stop; at += 64)
      __builtin_prefetch(at + 63);
  }
  KeyedEntry& entry = *items_.front().entry;
  items_ = items_.subspan(1);
  key = entry.key();
  payload = {entry.payload(), entry.payload_size};
  return true;
}

MergedRun::MergedRun(Runs runs)
    : runs_(std::move(runs)), tree_(std::max<size_t>(runs_.size(), 1)) {}

[[gnu::always_inline]] inline MergedRun::Player MergedRun::advance(size_t run) {
  Run& source = *runs_[run];
  if (!source.next()) return {UINT64_MAX, UINT64_MAX, run | kEnded};
  return {key_word(source.key, 0), key_word(source.key, 8),
          run | (source.key.size() > 16 ? kLongKey : 0)};
}

[[gnu::always_inline]] inline bool MergedRun::precedes(const Player& a, const Player& b) const {
  const uint64_t flags = (a.rank | b.rank) & (kLongKey | kEnded);
  if (((a.high ^ b.high) | (a.low ^ b.low) | (flags ^ kLongKey)) == 0) [[unlikely]] {
    const int order = runs_[a.run()]->key.compare(runs_[b.run()]->key);
    return order != 0 ? order < 0 : a.run() < b.run();
  }
  return (a.high < b.high) |
         ((a.high == b.high) & ((a.low < b.low) | ((a.low == b.low) & (a.rank < b.rank))));
}

MergedRun::Player MergedRun::play(size_t node) {
  if (node >= runs_.size()) return advance(node - runs_.size());
  Player winner = play(2 * node);
  Player& loser = tree_[node] = play(2 * node + 1);
  if (precedes(loser, winner)) std::swap(winner, loser);
  return winner;
}

bool MergedRun::next() {
  if (runs_.empty()) return false;
  if (!std::exchange(started_, true)) {
    tree_[0] = play(1);
  } else {
    Player winner = advance(origin());
    for (size_t node = (winner.run() + runs_.size()) / 2; node > 0; node /= 2) {
      // Which of the two wins is unpredictable, so they are swapped by a mask and not by a branch.
      Player& loser = tree_[node];
      const uint64_t mask = -static_cast<uint64_t>(precedes(loser, winner));
      const auto exchange = [mask](uint64_t& a, uint64_t& b) {
        uint64_t difference = (a ^ b) & mask;
        asm("" : "+r"(difference));  // Vectorised, the next round would wait for these stores.
        a ^= difference;
        b ^= difference;
      };
      exchange(winner.high, loser.high);
      exchange(winner.low, loser.low);
      exchange(winner.rank, loser.rank);
    }
    tree_[0].rank = winner.rank;
  }
  key = runs_[origin()]->key;
  payload = runs_[origin()]->payload;
  return (tree_[0].rank & kEnded) == 0;
}

void Spill::add(Run& run) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_shared<Spool>(0));
  const std::shared_ptr<Spool> spool = idle_.back();
  idle_.pop_back();
  lock.unlock();
  const uint64_t begin = spool->size();
  RunWriter(*spool).finish(&run);
  lock.lock();
  stored_.push_back({spool, begin, spool->size()});
  idle_.push_back(spool);
}

Runs Spill::take() {
  const size_t most = std::max<size_t>(8, memory_ / 4 / kReadSize);
  const auto open = [&](size_t count) {
    Runs runs;
    for (const Stored& run : std::span(stored_).first(count)) {
      runs.push_back(read_run(run.spool->drain(run.begin, run.end), "temporary file"));
    }
    stored_.erase(stored_.begin(), stored_.begin() + std::ssize(runs));
    return runs;
  };
  while (stored_.size() > most) {
    MergedRun merged(open(std::min(most, stored_.size() - most + 1)));
    add(merged);
  }
  return open(stored_.size());
}

}  // namespace rp
