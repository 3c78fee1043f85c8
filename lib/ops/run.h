// Runs: keys with payloads in the order of the keys, in memory, in a spill or in a stage file.
#pragma once

#include <functional>
#include <mutex>

#include "base/binary.h"
#include "io/spool.h"
#include "ops/entry.h"

namespace rp {

class Run {
 public:
  virtual ~Run() = default;
  // Moves to the next entry, which stays valid until the next call. False at the end.
  virtual bool next() = 0;

  std::string_view key;  // Followed by kPadding.
  std::string_view payload;
};
using RunPtr = std::unique_ptr<Run>;
using Runs = std::vector<RunPtr>;

// Writes each entry as its key's size plus one, its payload's size, the key and the payload. A zero
// ends the run.
class RunWriter {
 public:
  explicit RunWriter(Sink& sink) : out_(sink) {}
  // Returns the bytes that the entry takes.
  size_t add(std::string_view key, std::string_view payload) {
    Buffer& out = out_.buffer();
    const size_t before = out.size();
    char* to = out.room(2 * kMaxVarint + key.size() + payload.size());
    to = store_varint(store_varint(to, key.size() + 1), payload.size());
    out.grow_to(std::copy(payload.begin(), payload.end(), std::copy(key.begin(), key.end(), to)));
    return out.size() - before;
  }
  // Adds the rest of `run`, if there is one, and ends.
  void finish(Run* run = nullptr);

 private:
  Gatherer out_;
};

// Reads what a RunWriter wrote. `name` is for errors.
RunPtr read_run(SourcePtr source, std::string name);

// Yields sorted items. `items` must outlive it.
class ItemRun : public Run {
 public:
  explicit ItemRun(std::span<const SortItem> items) : items_(items) {}
  bool next() override;

 private:
  std::span<const SortItem> items_;
};

// Several runs as one. Equal keys come in the order of their runs.
class MergedRun final : public Run {
 public:
  explicit MergedRun(Runs runs);
  bool next() override;
  // The index of the run that the current entry is from.
  size_t origin() const { return tree_[0].run(); }

 private:
  // The first 16 bytes of a run's key decide most comparisons, and its rank those between equal
  // keys.
  struct Player {
    uint64_t high;
    uint64_t low;
    uint64_t rank;  // The run's index, and the flags below.
    size_t run() const { return static_cast<uint32_t>(rank); }
  };
  static constexpr uint64_t kLongKey = uint64_t{1} << 32;
  static constexpr uint64_t kEnded = uint64_t{1} << 33;
  Player advance(size_t run);
  bool precedes(const Player& a, const Player& b) const;
  Player play(size_t node);

  Runs runs_;

  std::vector<Player> tree_;  // The loser at each node; the winner at 0.
  bool started_ = false;
};

// Runs that did not fit in memory. Any thread may add one.
class Spill {
 public:
  explicit Spill(uint64_t memory) : memory_(memory) {}
  void add(Run& run);
  // All the runs, merged beforehand until their buffers fit the memory budget.
  Runs take();

 private:
  struct Stored {
    std::shared_ptr<Spool> spool;
    uint64_t begin;
    uint64_t end;
  };

  uint64_t memory_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Spool>> idle_;  // One file for each thread that writes at once.
  std::vector<Stored> stored_;
};

}  // namespace rp
