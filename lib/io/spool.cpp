#include "io/spool.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace rp {

void Spool::write(std::string_view bytes) {
  size_ += bytes.size();
  if (size_ <= memory_) return held_.append(bytes);
  if (!file_) {
    file_ = std::make_shared<File>(File::scratch());
    file_->write(Buffer(std::move(held_)).view());
  }
  file_->write(bytes);
}

SourcePtr Spool::read(uint64_t begin, uint64_t end) const {
  if (file_) return range_source(file_, begin, end);
  return prefixed_source(Buffer(held_.view().substr(begin, end - begin)), nullptr);
}

// A thread that writes one buffer at a time.
struct Gatherer::Courier {
  explicit Courier(Sink& sink)
      : thread([this, &sink](const std::stop_token& stop) { deliver(sink, stop); }) {}

  void deliver(Sink& sink, const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return !load.empty(); })) {
      try {
        sink.write(load.view());
      } catch (...) {
        failure = std::current_exception();
      }
      load.clear();
      changed.notify_all();
    }
  }

  // Waits for the last write, and then takes `next`.
  void take(Buffer& next) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return load.empty(); });
    if (failure) std::rethrow_exception(failure);
    load = std::move(next);
    lock.unlock();
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable_any changed;
  Buffer load;
  std::exception_ptr failure;
  std::jthread thread;
};

void Gatherer::hand_over() {
  if (!courier_) courier_ = std::make_shared<Courier>(sink_);
  courier_->take(buffer_);
}

void Gatherer::flush() {
  if (Buffer nothing; courier_) courier_->take(nothing);
  if (!buffer_.empty()) sink_.write(buffer_.view());
  buffer_.clear();
}

void copy_all(Source& source, Sink& sink) {
  for (Buffer bytes; source.read_into(bytes, 256 * kKiB) > 0; bytes.clear())
    sink.write(bytes.view());
}

}  // namespace rp
