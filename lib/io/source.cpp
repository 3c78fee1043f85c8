#include "io/source.h"

#include <fcntl.h>

#include <algorithm>

#include "base/error.h"

namespace rp {
namespace {

constexpr size_t kReadSize = 256 * kKiB;

// Memory for bytes that are read and then dropped.
char* throwaway() {
  thread_local const Bytes bytes = allocate_bytes(kReadSize);
  return bytes.get();
}

class StreamSource final : public Source {
 public:
  explicit StreamSource(FilePtr file) : file_(std::move(file)) {}
  size_t read(char* to, size_t size) override {
    const size_t got = file_ ? file_->read(to, size) : 0;
    if (got == 0) file_.reset();  // A terminal would wait again after its end.
    return got;
  }

 private:
  FilePtr file_;
};

class RangeSource final : public Source {
 public:
  RangeSource(FilePtr file, uint64_t begin, uint64_t end, uint64_t size)
      : file_(std::move(file)), at_(begin), end_(end), size_(size) {}
  size_t read(char* to, size_t size) override {
    if (at_ >= end_) return 0;
    const size_t got = file_->read_at(to, std::min(size, end_ - at_), at_);
    at_ += got;
    if (got < size && at_ == size_) end_ = at_;
    return got;
  }
  bool exhausted() const override { return at_ >= end_; }

 private:
  FilePtr file_;
  uint64_t at_;
  uint64_t end_;
  uint64_t size_;
};

class DrainingSource final : public Source {
 public:
  DrainingSource(const FilePtr& file, uint64_t begin, uint64_t end)
      : range_(file, begin, end, kToEnd),
        descriptor_(file->descriptor()),
        at_(begin),
        freed_((begin + kStep - 1) / kStep * kStep) {}

  size_t read(char* to, size_t size) override {
    const size_t got = range_.read(to, size);
    at_ += got;
    for (; freed_ + kStep <= at_; freed_ += kStep) {
      fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(freed_),
                kStep);
    }
    return got;
  }

 private:
  static constexpr uint64_t kStep = 8 * kMiB;

  RangeSource range_;
  int descriptor_;
  uint64_t at_;
  uint64_t freed_;
};

class CheckedSource final : public Source {
 public:
  CheckedSource(FilePtr file, uint64_t begin, uint64_t end, const Expected& expected)
      : file_(std::move(file)),
        expected_(expected),
        at_(begin - begin % kSegmentSize),
        end_(std::min(end, expected.size)) {
    if (begin >= end_) at_ = end_;
    hash_up_to(std::min(begin, end_));
  }

  size_t read(char* to, size_t size) override {
    if (at_ >= end_) return 0;
    const size_t got = read_hashed(to, std::min(size, end_ - at_));
    if (at_ == end_ && at_ % kSegmentSize != 0) hash_up_to(segment_end());
    return got;
  }

  bool exhausted() const override { return at_ >= end_; }

 private:
  uint64_t segment_end() const {
    return std::min(expected_.size, at_ - at_ % kSegmentSize + kSegmentSize);
  }

  void hash_up_to(uint64_t offset) {
    while (at_ < offset) read_hashed(throwaway(), std::min(kReadSize, offset - at_));
  }

  size_t read_hashed(char* to, size_t size) {
    const uint64_t stop = segment_end();
    const auto wanted = expected_.segments.find(at_ / kSegmentSize);
    const size_t got = file_->read_at(to, std::min(size, stop - at_), at_);
    if (got == 0 || wanted == expected_.segments.end()) throw InputChanged(file_->name());
    hasher_.update({to, got});
    at_ += got;
    if (at_ == stop && hasher_.take() != wanted->second) throw InputChanged(file_->name());
    return got;
  }

  FilePtr file_;
  const Expected& expected_;
  uint64_t at_;
  uint64_t end_;
  Hasher hasher_;
};

class PrefixedSource final : public Source {
 public:
  PrefixedSource(Buffer first, SourcePtr rest)
      : first_(std::move(first)), unread_(first_.view()), rest_(std::move(rest)) {}
  size_t read(char* to, size_t size) override {
    if (unread_.empty()) return rest_ ? rest_->read(to, size) : 0;
    const size_t got = unread_.copy(to, size);
    unread_.remove_prefix(got);
    return got;
  }

  bool exhausted() const override { return unread_.empty() && (!rest_ || rest_->exhausted()); }

 private:
  Buffer first_;
  std::string_view unread_;
  SourcePtr rest_;
};

class WindowSource final : public Source {
 public:
  WindowSource(SourcePtr source, uint64_t begin, uint64_t end)
      : source_(std::move(source)), left_(end - begin) {
    source_->skip(begin);
  }
  size_t read(char* to, size_t size) override {
    const size_t got = left_ == 0 ? 0 : source_->read(to, std::min(size, left_));
    left_ -= got;
    // Checksums come last: a window is only known to be sound once the whole stream is.
    if (got == 0 && source_->skip() > 0) stopped_early_ = true;
    return got;
  }
  bool stopped_early() const override { return stopped_early_; }

 private:
  SourcePtr source_;
  uint64_t left_;
  bool stopped_early_ = false;
};

}  // namespace

bool Source::fill(Buffer& buffer, size_t size) {
  while (buffer.size() < size) {
    if (read_into(buffer, size - buffer.size()) == 0) return false;
  }
  return true;
}

uint64_t Source::skip(uint64_t count) {
  const Bytes scrap = allocate_bytes(kReadSize);  // Not throwaway(): read() may use that.
  uint64_t done = 0;
  while (done < count) {
    const size_t got = read(scrap.get(), std::min(kReadSize, count - done));
    if (got == 0) break;
    done += got;
  }
  return done;
}

SourcePtr stream_source(FilePtr file) { return std::make_unique<StreamSource>(std::move(file)); }

SourcePtr range_source(FilePtr file, uint64_t begin, uint64_t end, uint64_t size) {
  return std::make_unique<RangeSource>(std::move(file), begin, end, size);
}

SourcePtr draining_source(const FilePtr& file, uint64_t begin, uint64_t end) {
  return std::make_unique<DrainingSource>(file, begin, end);
}

SourcePtr checked_source(FilePtr file, uint64_t begin, uint64_t end, const Expected& expected) {
  return std::make_unique<CheckedSource>(std::move(file), begin, end, expected);
}

SourcePtr prefixed_source(Buffer first, SourcePtr rest) {
  return std::make_unique<PrefixedSource>(std::move(first), std::move(rest));
}

SourcePtr window_source(SourcePtr source, uint64_t begin, uint64_t end) {
  return std::make_unique<WindowSource>(std::move(source), begin, end);
}

Digest digest_source(Source& source) {
  thread_local const Bytes bytes = allocate_bytes(kReadSize);
  Hasher hasher;
  while (const size_t got = source.read(bytes.get(), kReadSize)) hasher.update({bytes.get(), got});
  return hasher.take();
}

Digest digest_file(const std::string& path) {
  return digest_source(*stream_source(std::make_shared<File>(File::open(path, O_RDONLY))));
}

}  // namespace rp
