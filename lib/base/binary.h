// The binary encoding of runs, the catalog and fingerprints: LEB128 integers and counted strings.
#pragma once

#include <bit>

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

namespace rp {

static_assert(std::endian::native == std::endian::little, "stored formats are little-endian");

constexpr size_t kMaxVarint = 10;

inline char* store_varint(char* at, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at++ = static_cast<char>(value);
  return at;
}

inline void put(Buffer& out, uint64_t value) {
  out.grow_to(store_varint(out.room(kMaxVarint), value));
}
inline void put_signed(Buffer& out, int64_t value) {
  put(out, (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
}
inline void put(Buffer& out, std::string_view text) {
  put(out, text.size());
  out.append(text);
}
inline void put(Buffer& out, const Digest& digest) {
  out.grow_to(store(out.room(sizeof digest), digest));
}
template <class Item>
void put(Buffer& out, const std::vector<Item>& items) {
  put(out, items.size());
  for (const Item& item : items) put(out, item);
}

// The digest of a sequence of values. Order and boundaries count.
template <class... Parts>
Digest digest_of(const Parts&... parts) {
  thread_local Buffer bytes;
  bytes.clear();
  (put(bytes, parts), ...);
  return Digest::of(bytes.view());
}

// Reads what put() wrote. Throws Error if the bytes run out.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : at_(bytes.begin()), end_(bytes.end()) {}

  bool done() const { return at_ == end_; }
  std::string_view rest() const { return {at_, end_}; }

  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && at_ != end_; shift += 7) {
      const auto byte = static_cast<uint8_t>(*at_++);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    damaged();
  }
  int64_t signed_number() {
    const uint64_t value = number();
    return static_cast<int64_t>((value >> 1) ^ -(value & 1));
  }
  std::string_view bytes(size_t count) {
    if (count > static_cast<size_t>(end_ - at_)) damaged();
    at_ += count;
    return {at_ - count, count};
  }
  std::string_view text() { return bytes(number()); }
  Digest digest() { return load<Digest>(bytes(sizeof(Digest)).data()); }

 private:
  [[noreturn, gnu::noinline]] static void damaged() { throw Error("damaged binary data"); }

  const char* at_;
  const char* end_;
};

}  // namespace rp
