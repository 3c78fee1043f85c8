#include "make/watch/display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/utf8.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr int64_t kFirstLook = kMicroseconds / 4;  // A shorter run shows nothing, at no cost.
constexpr int64_t kFrame = kMicroseconds / 8;
constexpr int64_t kFirstLine = 5 * kMicroseconds;
constexpr int64_t kLongestSilence = 60 * kMicroseconds;
constexpr size_t kNarrowestBar = 10;
constexpr size_t kWidestBar = 30;
constexpr std::string_view kEraseLine = "\r\033[K";

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void put_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string percent(const Progress& progress) {
  return cat(static_cast<int>(progress.share() * 100), '%');
}

// Rounded up to what an estimate can claim.
std::string estimate(const Progress& progress, int64_t now) {
  const auto left = progress.time_left(now);
  if (!left) return "";
  const int64_t step = (*left < 60 * kMicroseconds ? 1 : 10) * kMicroseconds;
  return cat("about ", describe_time((*left + step - 1) / step * step), " left");
}

}  // namespace

Display::Display(const Pipeline& pipeline, bool silent)
    : pipeline_(pipeline),
      terminal_(isatty(STDERR_FILENO) != 0 && setting("TERM") != "dumb"),
      due_(silent ? INT64_MAX : kFirstLook),
      next_line_(kFirstLine) {}

void Display::show(const Progress& progress, int64_t now) {
  due_ = now + (terminal_ ? kFrame : kMicroseconds);
  if (terminal_) {
    // A run in the background must not draw over the shell's prompt.
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground > 0 && foreground != getpgrp()) return drawn_.clear();
    if (std::string text = bar(progress, now); text != drawn_) put_out(drawn_ = std::move(text));
  } else if (now >= next_line_) {
    next_line_ = now + std::min(now, kLongestSilence);
    const std::string left = estimate(progress, now);
    put_out(cat(progress.ended(), " of ", progress.jobs(), " jobs done (", percent(progress), ')',
                left.empty() ? "" : ", ", left, '\n'));
  }
}

// The bar's width goes by the terminal's alone, so that it keeps still. What does not fit beside it
// is left out.
std::string Display::bar(const Progress& progress, int64_t now) const {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const size_t columns = size.ws_col > 0 ? size.ws_col : 80;
  const size_t width = columns < 56 ? 0 : std::clamp(columns / 4, kNarrowestBar, kWidestBar);
  const size_t room = columns - 1 - (width > 0 ? width + 3 : 0);

  std::string words = percent(progress);
  for (const std::string& part :
       {cat(progress.ended(), '/', progress.jobs(), " jobs"), estimate(progress, now),
        describe_stage(pipeline_, progress.stage())}) {
    if (!part.empty() && words.size() + 2 + part.size() <= room) words += "  " + part;
  }
  if (width == 0) return cat(kEraseLine, words.substr(0, room));
  const auto full = static_cast<size_t>(progress.share() * static_cast<double>(width));
  const bool colour = setting("NO_COLOR").empty();
  return cat(kEraseLine, '[', colour ? "\033[32m" : "", std::string(full, '#'),
             colour ? "\033[0m" : "", std::string(width - full, '.'), "] ", words);
}

void Display::say(std::string_view lines) {
  put_out(cat(drawn_.empty() ? "" : kEraseLine, lines, drawn_));
}

void Display::erase() {
  if (!std::exchange(drawn_, "").empty()) put_out(kEraseLine);
}

}  // namespace rp
