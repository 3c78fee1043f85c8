// Counts what several threads have done, on a progress bar.
#pragma once

#include <chrono>
#include <mutex>

#include "cloud/aws/transfer.h"
#include "make/watch/bar.h"

namespace rp::cloud {

class Meter {
 public:
  using Describe = std::string (*)(uint64_t);

  Meter(std::string label, uint64_t total, Describe describe = describe_size);

  // Any thread may call this.
  void advance(uint64_t amount);
  // `settings`, with transfers reported here.
  TransferSettings watching(TransferSettings settings);

 private:
  std::string label_;
  uint64_t total_;
  Describe describe_;
  Bar bar_;
  std::mutex mutex_;
  uint64_t done_ = 0;
  std::optional<std::chrono::steady_clock::time_point> drawn_;
};

}  // namespace rp::cloud
