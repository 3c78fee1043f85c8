// Streams of bytes to read.
#pragma once

#include <map>
#include <memory>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/size.h"
#include "io/file.h"

namespace rp {

constexpr uint64_t kToEnd = ~uint64_t{0};

class Source {
 public:
  virtual ~Source() = default;
  // Reads up to `size` bytes, and waits only for the first. Returns 0 only at the end.
  virtual size_t read(char* to, size_t size) = 0;
  // Whether the next read is known to return 0.
  virtual bool exhausted() const { return false; }
  // For a window_source that has ended: whether the source under it went on.
  virtual bool stopped_early() const { return false; }

  // Appends up to `size` bytes, and returns how many.
  size_t read_into(Buffer& buffer, size_t size) {
    const size_t got = read(buffer.room(size), size);
    buffer.grow(got);
    return got;
  }
  // Reads until `buffer` holds `size` bytes. False if the source ends first.
  bool fill(Buffer& buffer, size_t size);
  // Reads and drops up to `count` bytes, and returns how many.
  uint64_t skip(uint64_t count = kToEnd);
};
using SourcePtr = std::unique_ptr<Source>;
using FilePtr = std::shared_ptr<const File>;

// Contents are hashed in segments of this size, so that any part of a file can be checked.
constexpr uint64_t kSegmentSize = kMiB;

// What a file held when a job was planned: its size, and digests of the segments that the job
// reads.
struct Expected {
  uint64_t size = 0;
  std::map<uint64_t, Digest> segments;
};

// Reads a pipe or a terminal.
SourcePtr stream_source(FilePtr file);
// Reads the bytes from `begin` to `end` of a regular file, or to its end if that comes first.
// If its `size` is given, a short read that stops there is taken for its end.
SourcePtr range_source(FilePtr file, uint64_t begin, uint64_t end, uint64_t size = kToEnd);
// Like range_source, for bytes that are read only once: their space is freed behind it.
SourcePtr draining_source(const FilePtr& file, uint64_t begin, uint64_t end);
// Like range_source, but hashes the very bytes that it delivers. It throws InputChanged, before it
// ends, if they are not those expected. `expected` must outlive it.
SourcePtr checked_source(FilePtr file, uint64_t begin, uint64_t end, const Expected& expected);
// Delivers `first`, then `rest` if there is one.
SourcePtr prefixed_source(Buffer first, SourcePtr rest);
// Delivers the bytes from `begin` to `end` of another source.
SourcePtr window_source(SourcePtr source, uint64_t begin, uint64_t end);

// The digest of all that is left in `source`.
Digest digest_source(Source& source);
Digest digest_file(const std::string& path);

}  // namespace rp
