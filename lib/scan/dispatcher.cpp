#include "scan/dispatcher.h"

namespace rp {
namespace {

// When this much waits for its turn, only the block that is due may be read.
constexpr uint64_t kMostWaiting = 16 * kMiB;
constexpr uint64_t kResultOverhead = 256;

uint64_t weight_of(const Outcome& outcome, const Buffer& output) {
  return kResultOverhead * (1 + outcome.rejects.size()) + output.capacity();
}

}  // namespace

void Dispatcher::work(Sieve& sieve, const Process& process, uint64_t most_blocks) {
  std::unique_lock lock(mutex_);
  try {
    for (uint64_t blocks = 0; blocks < most_blocks; ++blocks) {
      const auto piece = claim(lock);
      if (!piece) return;
      handle(*piece, lock, sieve, process);
      deliver_ready(lock);
    }
  } catch (...) {
    if (!lock.owns_lock()) lock.lock();
    failed_piece_ = 0;
    changed_.notify_all();
    throw;
  }
}

// Takes the first open piece that nobody is reading, or else a new one: so several compressed or
// small files are read at once.
std::optional<size_t> Dispatcher::claim(std::unique_lock<std::mutex>& lock) {
  for (;; changed_.wait(lock)) {
    const bool crowded = waiting_bytes_ > kMostWaiting;
    const size_t limit = std::min(failed_piece_, pieces_.size());
    for (auto& [piece, stream] : streams_) {
      if (stream.busy || piece >= limit || (crowded && due_ != Ticket(piece, stream.blocks)))
        continue;
      stream.busy = true;
      return piece;
    }
    if (unopened_ < limit && (!crowded || due_.first == unopened_)) {
      streams_[unopened_].busy = true;
      return unopened_++;
    }
    if (unopened_ >= limit && (streams_.empty() || streams_.begin()->first >= limit))
      return std::nullopt;
  }
}

void Dispatcher::handle(size_t piece, std::unique_lock<std::mutex>& lock, Sieve& sieve,
                        const Process& process) {
  Stream& stream = streams_[piece];
  const Ticket ticket{piece, stream.blocks++};
  Result result{.outcome = {.piece = piece}, .last = true};
  if (!spare_.empty()) {
    result.output = std::move(spare_.back());
    spare_.pop_back();
  }
  lock.unlock();
  try {
    if (!stream.reader) stream.reader = open_(piece);
    result.last = !sieve.read(*stream.reader, pieces_[piece], piece);
  } catch (...) {
    result.outcome.failure = std::current_exception();
  }
  if (result.last) stream.reader.reset();

  lock.lock();
  stream.busy = false;
  if (result.last) streams_.erase(piece);
  changed_.notify_all();
  lock.unlock();
  if (!result.outcome.failure) {
    result.outcome = sieve.sift();
    process(sieve, result.output);
  }

  lock.lock();
  if (result.outcome.failure) failed_piece_ = std::min(failed_piece_, piece);
  waiting_bytes_ += weight_of(result.outcome, result.output);
  waiting_.emplace(ticket, std::move(result));
}

void Dispatcher::deliver_ready(std::unique_lock<std::mutex>& lock) {
  if (delivering_) return;
  delivering_ = true;  // After a failure it stays set, and nothing more is delivered.
  while (!waiting_.empty() && waiting_.begin()->first == due_) {
    Result result = std::move(waiting_.extract(waiting_.begin()).mapped());
    lock.unlock();
    deliver_(result.outcome, result.output.view());
    lock.lock();
    due_ = result.last ? Ticket(due_.first + 1, 0) : Ticket(due_.first, due_.second + 1);
    if (waiting_bytes_ > kMostWaiting) changed_.notify_all();
    waiting_bytes_ -= weight_of(result.outcome, result.output);
    result.output.clear();
    spare_.push_back(std::move(result.output));
  }
  delivering_ = false;
}

}  // namespace rp
