#include "make/watch/display.h"

#include <algorithm>

#include "base/utf8.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr int64_t kFirstLook = kMicroseconds / 4;  // A shorter run shows nothing, at no cost.
constexpr int64_t kFrame = kMicroseconds / 8;
constexpr int64_t kFirstLine = 5 * kMicroseconds;
constexpr int64_t kLongestSilence = 60 * kMicroseconds;

// Rounded up to what an estimate can claim.
std::string estimate(const Progress& progress, int64_t now) {
  const auto left = progress.time_left(now);
  if (!left) return "";
  const int64_t step = (*left < 60 * kMicroseconds ? 1 : 10) * kMicroseconds;
  return cat("about ", describe_time((*left + step - 1) / step * step), " left");
}

}  // namespace

Display::Display(const Pipeline& pipeline, bool silent)
    : pipeline_(pipeline), due_(silent ? INT64_MAX : kFirstLook), next_line_(kFirstLine) {}

void Display::show(const Progress& progress, int64_t now) {
  due_ = now + (visible() ? kFrame : kMicroseconds);
  const std::string left = estimate(progress, now);
  if (visible()) {
    draw(progress.share(), {cat(progress.ended(), '/', progress.jobs(), " jobs"), left,
                            describe_stage(pipeline_, progress.stage())});
  } else if (now >= next_line_) {
    next_line_ = now + std::min(now, kLongestSilence);
    say(cat(progress.ended(), " of ", progress.jobs(), " jobs done (", percent(progress.share()),
            ')', left.empty() ? "" : ", ", left, '\n'));
  }
}

}  // namespace rp
