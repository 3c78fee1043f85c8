// A growing run of bytes for hot loops: appends are inlined and nothing is zeroed first.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

namespace rp {

// This many bytes past the end of a Buffer's or an Arena's text may be read, so that parsers can
// load whole words and vectors.
constexpr size_t kPadding = 64;

struct FreeBytes {
  void operator()(char* bytes) const;
};
using Bytes = std::unique_ptr<char, FreeBytes>;

// Uninitialised memory, followed by kPadding. Large blocks ask for huge pages.
Bytes allocate_bytes(size_t size);

class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::string_view text) { append(text); }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    other.clear();
    return *this;
  }

  char* data() const { return bytes_.get(); }
  char* end() const { return end_; }
  size_t size() const { return end_ - data(); }
  size_t capacity() const { return limit_ - data(); }
  bool empty() const { return end_ == data(); }
  std::string_view view() const { return {data(), size()}; }

  // Makes room for `more` bytes and returns where they go; grow() then counts those written.
  char* room(size_t more) {
    if (static_cast<size_t>(limit_ - end_) < more || end_ == nullptr) reallocate(size() + more);
    return end_;
  }
  void grow(size_t more) { end_ += more; }
  void grow_to(char* end) { end_ = end; }
  void truncate(size_t size) { end_ = data() + size; }
  void clear() { end_ = data(); }
  void erase_front(size_t count);

  void append(std::string_view text) {
    end_ = static_cast<char*>(
        mempcpy(room(text.size()), text.empty() ? "" : text.data(), text.size()));
  }
  void append(char c) {
    *room(1) = c;
    ++end_;
  }

 private:
  void reallocate(size_t needed);

  Bytes bytes_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

template <class Word>
Word load(const char* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// Whether the first `size` bytes are equal. Both must be followed by padding. For short text this
// is several times as fast as a call to memcmp.
inline bool same_bytes(const char* a, const char* b, size_t size) {
  uint64_t differing = 0;
  size_t at = 0;
  for (; at + 8 <= size; at += 8) differing |= load<uint64_t>(a + at) ^ load<uint64_t>(b + at);
  const uint64_t rest = (uint64_t{1} << 8 * (size - at)) - 1;
  return (differing | ((load<uint64_t>(a + at) ^ load<uint64_t>(b + at)) & rest)) == 0;
}

template <class Word>
char* store(char* at, Word word) {
  std::memcpy(at, &word, sizeof word);
  return at + sizeof word;
}

}  // namespace rp
