#include "make/watch/bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "io/process.h"

namespace rp {
namespace {

constexpr size_t kNarrowestBar = 10;
constexpr size_t kWidestBar = 30;
constexpr std::string_view kEraseLine = "\r\033[K";

void put_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

// The bar's width goes by the terminal's alone, so that it keeps still.
std::string line_for(double share, const Strings& remarks) {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const size_t columns = size.ws_col > 0 ? size.ws_col : 80;
  const size_t width = columns < 56 ? 0 : std::clamp(columns / 4, kNarrowestBar, kWidestBar);
  const size_t room = columns - 1 - (width > 0 ? width + 3 : 0);

  std::string words = percent(share);
  for (const std::string& part : remarks) {
    if (!part.empty() && words.size() + 2 + part.size() <= room) words += "  " + part;
  }
  if (width == 0) return cat(kEraseLine, words.substr(0, room));
  const auto full = static_cast<size_t>(share * static_cast<double>(width));
  const bool colour = environment("NO_COLOR").empty();
  return cat(kEraseLine, '[', colour ? "\033[32m" : "", std::string(full, '#'),
             colour ? "\033[0m" : "", std::string(width - full, '.'), "] ", words);
}

}  // namespace

Bar::Bar() : terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Bar::draw(double share, const Strings& remarks) {
  // A run in the background must not draw over the shell's prompt.
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (!terminal_ || (foreground > 0 && foreground != getpgrp())) return drawn_.clear();
  if (std::string text = line_for(share, remarks); text != drawn_)
    put_out(drawn_ = std::move(text));
}

void Bar::say(std::string_view lines) const {
  put_out(cat(drawn_.empty() ? "" : kEraseLine, lines, drawn_));
}

void Bar::erase() {
  if (!std::exchange(drawn_, "").empty()) put_out(kEraseLine);
}

}  // namespace rp
