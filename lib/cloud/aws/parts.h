// Cutting transfers into parts, and sharing the parts of many files among threads.
#pragma once

#include <memory>

#include "cloud/aws/transfer.h"

namespace rp::cloud {

// At least one, and no more than S3 takes for an object.
std::vector<Range> cut_into_parts(uint64_t size, uint64_t part_size);

// One file on its way. It is destroyed unfinished if anything fails.
class Moving {
 public:
  virtual ~Moving() = default;
  // Called once for each part, from several threads.
  virtual void move(size_t index, Range range) = 0;
  virtual void finish() = 0;
};

// Calls start(file, its number of parts) only when a file's turn comes, so that few are open.
void move_in_parts(const std::vector<uint64_t>& sizes, const TransferSettings& settings,
                   const std::function<std::unique_ptr<Moving>(size_t, size_t)>& start);

}  // namespace rp::cloud
