#include "make/watch/monitor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/report.h"
#include "io/signals.h"
#include "make/watch/display.h"

namespace rp {
namespace {

class Monitor {
 public:
  Monitor(Workspace& workspace, const Plan& plan, const std::vector<size_t>& jobs, bool silent)
      : workspace_(workspace), plan_(plan), jobs_(jobs), display_(workspace.pipeline, silent) {}

  Endings run(Launch make) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
    const File messages(ends[0], "the messages of jobs");
    const File errors(ends[1], messages.name());
    fcntl(messages.descriptor(), F_SETFL, O_NONBLOCK);
    make.errors = &errors;
    make_name_ = base_name(make.command[0]);

    Process process(make);
    // Destroyed first, so that a signal ends this process while make can still stop its jobs.
    const DeferredSignals signals;
    std::array<pollfd, 2> events = {
        {{process.descriptor(), POLLIN, 0}, {messages.descriptor(), POLLIN, 0}}};
    while (events[0].revents == 0 && !DeferredSignals::arrived()) {
      if (now() >= display_.due()) show();
      const int64_t milliseconds = std::clamp<int64_t>((display_.due() - now()) / 1000, 1, 1000);
      poll(events.data(), events.size(), static_cast<int>(milliseconds));
      if (!DeferredSignals::arrived()) relay(messages);
    }
    display_.erase();
    if (DeferredSignals::arrived()) {
      report("interrupted; the jobs that are done are kept, and the next make continues from them");
      return {};
    }
    process.wait();
    if (!unfinished_.empty()) take(unfinished_ + '\n');
    return std::move(endings_);
  }

 private:
  int64_t now() const {
    return (std::chrono::steady_clock::now() - started_) / std::chrono::microseconds(1);
  }

  void show() {
    if (!progress_) progress_.emplace(workspace_, plan_, jobs_);
    progress_->update(now());
    display_.show(*progress_, now());
  }

  // One read empties a pipe.
  void relay(const File& messages) {
    std::array<char, 64 * kKiB> bytes;
    const ssize_t got = read(messages.descriptor(), bytes.data(), bytes.size());
    if (got <= 0) return;
    unfinished_.append(bytes.data(), got);
    size_t start = 0;
    for (size_t end = 0; (end = unfinished_.find('\n', start) + 1) > 0; start = end)
      take(std::string_view(unfinished_).substr(start, end - start));
    unfinished_.erase(0, start);
  }

  void take(std::string_view line) {
    const bool from_make = line.starts_with(make_name_ + '[') || line.starts_with(make_name_ + ':');
    const auto says = [&](std::string_view words) { return line.find(words) != line.npos; };
    if (from_make && (says("Waiting for unfinished") || says("not remade") || note_ending(line)))
      return;
    display_.say(line);
  }

  // "make[1]: *** [stages/plan.mk:12: TARGET] Killed", where TARGET ends in a job's first output.
  bool note_ending(std::string_view line) {
    const size_t close = line.rfind("] ");
    if (close == line.npos) return false;
    if (targets_.empty()) {
      for (const size_t index : jobs_) {
        const Job& job = plan_.jobs[index];
        targets_[cat(workspace_.stages.run_of(job), '/', job.outputs[0].relative_path())] = index;
      }
    }
    for (size_t start = 0; start < close; ++start) {
      const auto found = targets_.find(line.substr(start, close - start));
      if (found == targets_.end()) continue;
      endings_[found->second] = trim(line.substr(close + 1));
      return true;
    }
    return false;
  }

  Workspace& workspace_;
  const Plan& plan_;
  const std::vector<size_t>& jobs_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Display display_;
  std::optional<Progress> progress_;
  std::string make_name_;
  std::string unfinished_;  // The start of a line.
  std::map<std::string, size_t, std::less<>> targets_;
  Endings endings_;
};

}  // namespace

Endings run_watched(Launch make, Workspace& workspace, const Plan& plan,
                    const std::vector<size_t>& jobs, bool silent) {
  return Monitor(workspace, plan, jobs, silent).run(std::move(make));
}

}  // namespace rp
