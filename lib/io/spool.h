// Bytes that are written first and read later: in memory while they are few, then in a scratch
// file.
#pragma once

#include "io/output.h"

namespace rp {

class Spool final : public Sink {
 public:
  explicit Spool(size_t memory = kMiB) : memory_(memory) {}

  void write(std::string_view bytes) override;
  uint64_t size() const { return size_; }
  // The source stays valid when more is written, and when the spool is gone.
  SourcePtr read(uint64_t begin = 0, uint64_t end = kToEnd) const;
  // Likewise, for bytes that will not be read again.
  SourcePtr drain(uint64_t begin, uint64_t end) const {
    return file_ ? draining_source(file_, begin, end) : read(begin, end);
  }

 private:
  size_t memory_;
  Buffer held_;
  FilePtr file_;
  uint64_t size_ = 0;
};

// Writes all that is left in `source` to `sink`.
void copy_all(Source& source, Sink& sink);

// Gathers small pieces of output into large writes.
class Gatherer {
 public:
  // In the background, one buffer is written while the next is filled.
  explicit Gatherer(Sink& sink, bool background = false)
      : sink_(sink), size_(background ? kMiB : 256 * kKiB), background_(background) {}

  // Append whole records to this; what it held before may have been written.
  Buffer& buffer() {
    if (buffer_.size() >= size_) background_ ? hand_over() : flush();
    return buffer_;
  }
  void flush();

 private:
  struct Courier;
  void hand_over();

  Sink& sink_;
  size_t size_;
  bool background_;
  Buffer buffer_;
  std::shared_ptr<Courier> courier_;
};

}  // namespace rp
