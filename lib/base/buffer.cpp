#include "base/buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/size.h"

namespace rp {

void FreeBytes::operator()(char* bytes) const { std::free(bytes); }

Bytes allocate_bytes(size_t size) {
  constexpr size_t kHugePage = 2 * kMiB;
  size += kPadding;
  const bool huge = size >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kPadding, size) != 0) throw std::bad_alloc();
  if (huge) madvise(memory, size, MADV_HUGEPAGE);
  return Bytes(static_cast<char*>(memory));
}

void Buffer::erase_front(size_t count) {
  if (count == 0) return;
  std::memmove(data(), data() + count, size() - count);
  end_ -= count;
}

void Buffer::reallocate(size_t needed) {
  const size_t room = std::max(needed, 2 * capacity());
  Bytes larger = allocate_bytes(room);
  end_ = std::copy(data(), end_, larger.get());
  limit_ = larger.get() + room;
  bytes_ = std::move(larger);
}

}  // namespace rp
