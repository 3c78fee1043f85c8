#include "io/reopening.h"

#include <unistd.h>

#include <algorithm>

namespace rp {
namespace {

class ReopeningSource final : public Source {
 public:
  ReopeningSource(OpenStretch open, uint64_t begin, uint64_t end, uint64_t step)
      : open_(std::move(open)), at_(begin), end_(end), step_(step) {}

  size_t read(char* to, size_t size) override {
    if (unread_.empty() && at_ < end_) {
      const uint64_t stop = std::min(end_, at_ - at_ % step_ + step_);
      stretch_.clear();
      at_ = open_(at_, stop)->fill(stretch_, stop - at_) ? stop : end_;
      unread_ = stretch_.view();
    }
    const size_t got = unread_.copy(to, size);
    unread_.remove_prefix(got);
    return got;
  }

 private:
  OpenStretch open_;
  uint64_t at_;
  uint64_t end_;
  uint64_t step_;
  Buffer stretch_;
  std::string_view unread_;
};

}  // namespace

// A new descriptor is the lowest that is free, so its number tells how many are in use.
bool is_short_of_descriptors(const File& file) {
  static const int limit = getdtablesize();
  return file.descriptor() >= limit / 2;
}

SourcePtr reopening_source(OpenStretch open, uint64_t begin, uint64_t end, uint64_t step) {
  return std::make_unique<ReopeningSource>(std::move(open), begin, end, step);
}

}  // namespace rp
