// Many small allocations that are freed together.
#pragma once

#include <algorithm>
#include <vector>

#include "base/buffer.h"

namespace rp {

class Arena {
 public:
  // Aligned to 8 bytes, and followed by readable padding.
  char* allocate(size_t size) {
    size = (size + 7) & ~size_t{7};
    if (size >= free_) next_block(size);
    char* at = next_;
    next_ += size;
    free_ -= size;
    used_ += size;
    return at;
  }

  std::string_view copy(std::string_view text) {
    char* at = allocate(text.size());
    std::copy(text.begin(), text.end(), at);
    return {at, text.size()};
  }

  size_t used() const { return used_; }

  // Forgets every allocation, and keeps the memory for the next ones.
  void clear() { free_ = used_ = blocks_in_use_ = 0; }

 private:
  struct Block {
    Bytes bytes;
    size_t size = 0;
  };

  void next_block(size_t needed) {
    constexpr size_t kSmallest = size_t{64} << 10;
    constexpr size_t kLargest = (size_t{2} << 20) - kPadding;  // One huge page.
    if (blocks_in_use_ == blocks_.size()) blocks_.emplace_back();
    Block& block = blocks_[blocks_in_use_++];
    if (block.size <= needed) {
      block.size = std::max(needed + 8, used_ < 4 * kSmallest ? kSmallest : kLargest);
      block.bytes = allocate_bytes(block.size);
    }
    next_ = block.bytes.get();
    free_ = block.size;
  }

  std::vector<Block> blocks_;
  size_t blocks_in_use_ = 0;
  char* next_ = nullptr;
  size_t free_ = 0;
  size_t used_ = 0;
};

}  // namespace rp
