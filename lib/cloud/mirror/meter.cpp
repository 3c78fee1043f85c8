#include "cloud/mirror/meter.h"

#include <unistd.h>

#include <cstdio>

namespace rp::cloud {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kInterval(100);
constexpr uint64_t kWidth = 30;

void draw(std::string_view text) { std::fputs(cat(kEraseLine, text).c_str(), stderr); }

}  // namespace

Meter::Meter(std::string label, uint64_t total, Describe describe)
    : label_(std::move(label)),
      total_(total),
      describe_(describe),
      visible_(total > 0 && isatty(STDERR_FILENO) != 0) {
  advance(0);
}

Meter::~Meter() {
  if (visible_) draw("");
}

void Meter::advance(uint64_t amount) {
  if (!visible_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(total_, done_ + amount);
  const auto now = std::chrono::steady_clock::now();
  if (drawn_ && now < *drawn_ + kInterval) return;
  drawn_ = now;
  const uint64_t filled = kWidth * done_ / total_;
  draw(cat(label_, " [", std::string(filled, '#'), std::string(kWidth - filled, ' '), "] ",
           describe_(done_), " of ", describe_(total_)));
}

TransferSettings Meter::watching(TransferSettings settings) {
  settings.progress = [this](uint64_t bytes) { advance(bytes); };
  return settings;
}

}  // namespace rp::cloud
