#include "cloud/mirror/meter.h"

namespace rp::cloud {

Meter::Meter(std::string label, uint64_t total, Describe describe)
    : label_(std::move(label)), total_(total), describe_(describe) {
  advance(0);
}

void Meter::advance(uint64_t amount) {
  constexpr std::chrono::milliseconds kFrame(100);
  if (!bar_.visible() || total_ == 0) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(total_, done_ + amount);
  const auto now = std::chrono::steady_clock::now();
  if (drawn_ && now < *drawn_ + kFrame) return;
  drawn_ = now;
  bar_.draw(static_cast<double>(done_) / static_cast<double>(total_),
            {cat(describe_(done_), " of ", describe_(total_)), label_});
}

TransferSettings Meter::watching(TransferSettings settings) {
  settings.progress = [this](uint64_t bytes) { advance(bytes); };
  return settings;
}

}  // namespace rp::cloud
