// Shares the blocks of a list of pieces among threads, and puts their results back in order.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "scan/sieve.h"

namespace rp {

class Dispatcher {
 public:
  using Open = std::function<std::unique_ptr<BlockReader>(size_t piece)>;
  // Called on any thread for each block. What it appends to the buffer goes to Deliver.
  using Process = std::function<void(Sieve&, Buffer&)>;
  // Called for each block in the order of the input, never on two threads at once.
  using Deliver = std::function<void(const Outcome&, std::string_view)>;

  Dispatcher(const Pieces& pieces, Open open, Deliver deliver)
      : pieces_(pieces), open_(std::move(open)), deliver_(std::move(deliver)) {}

  // Each thread calls this. It returns when no block is left or it has had `most_blocks`, and
  // throws on the thread that delivers the first failure.
  void work(Sieve& sieve, const Process& process, uint64_t most_blocks = UINT64_MAX);
  // Whether every block has been delivered. Only for when no thread is at work.
  bool finished() const { return due_.first == pieces_.size(); }

 private:
  using Ticket = std::pair<size_t, uint64_t>;  // A piece, and the number of a block in it.
  struct Stream {
    std::unique_ptr<BlockReader> reader;
    uint64_t blocks = 0;
    bool busy = false;
  };
  struct Result {
    Outcome outcome;
    Buffer output;
    bool last = false;  // Of its piece.
  };

  std::optional<size_t> claim(std::unique_lock<std::mutex>& lock);
  void handle(size_t piece, std::unique_lock<std::mutex>& lock, Sieve& sieve,
              const Process& process);
  void deliver_ready(std::unique_lock<std::mutex>& lock);

  const Pieces& pieces_;
  Open open_;
  Deliver deliver_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<size_t, Stream> streams_;  // The pieces that are being read.
  size_t unopened_ = 0;
  size_t failed_piece_ = SIZE_MAX;  // Nothing is read from this one on.
  std::map<Ticket, Result> waiting_;
  uint64_t waiting_bytes_ = 0;
  Ticket due_{0, 0};
  bool delivering_ = false;
  std::vector<Buffer> spare_;
};

}  // namespace rp
