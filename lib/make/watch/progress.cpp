#include "make/watch/progress.h"

#include <fcntl.h>

#include <algorithm>

#include "make/watch/words.h"

namespace rp {
namespace {

constexpr double kStartCost = kMiB;  // Starting a job takes about as long as reading this much.
constexpr double kReduction = 32;    // A guess at how much less a summary is than its data.
constexpr size_t kMostMisses = 64;

}  // namespace

Progress::Progress(Workspace& workspace, const Plan& plan, const std::vector<size_t>& jobs)
    : stages_(workspace.stages),
      plan_(plan),
      jobs_(jobs.size()),
      pending_(jobs),
      work_(plan.jobs.size()) {
  const auto is_summary = [&](const Slice& slice) {
    if (slice.input != nullptr) return false;
    const EntryKind* kind = workspace.pipeline.entries[plan.jobs[slice.job].stage - 1].kind;
    return kind == &kCollate || kind == &kTop || kind == &kMatch || kind == &kPivot;
  };
  for (const size_t job : jobs) {
    work_[job] = kStartCost;
    for (const Slice& slice : plan.jobs[job].inputs)
      work_[job] += static_cast<double>(slice.weight) / (is_summary(slice) ? kReduction : 1);
    total_work_ += work_[job];
  }
}

bool Progress::has_ended(const Job& job) {
  const JobFiles files = stages_.files_of(job);
  // Opening the directory makes NFS forget that a name was absent.
  const File directory(open(parent_of(files.list).c_str(), O_RDONLY | O_CLOEXEC), "");
  return stamp_of(files.record()) || stamp_of(files.failure());
}

// Make starts jobs in about the order of the plan, so the first few that are ready are always
// looked at. The others take turns.
void Progress::update(int64_t now) {
  double work = samples_.back().work;
  const auto look = [&](auto next) {
    for (size_t misses = 0; next != pending_.end() && misses < kMostMisses; ++next) {
      const Job& job = plan_.jobs[*next];
      if (std::ranges::any_of(job.needs, [&](size_t need) { return work_[need] > 0; })) continue;
      if (has_ended(job)) {
        work += std::exchange(work_[*next], 0);
      } else {
        ++misses;
      }
    }
    return next;
  };
  const auto rest = look(pending_.begin());
  const auto stop = look(std::lower_bound(rest, pending_.end(), cursor_));
  cursor_ = stop == pending_.end() ? 0 : *stop;

  if (std::erase_if(pending_, [&](size_t job) { return work_[job] == 0; }) > 0)
    samples_.push_back({now, work});
  while (samples_.size() > 2 && samples_[1].time <= samples_.back().time / 2) samples_.pop_front();
  if (!pending_.empty()) stage_ = plan_.jobs[pending_.front()].stage;
}

std::optional<int64_t> Progress::time_left(int64_t now) const {
  const Sample& first = samples_.front();
  const Sample& last = samples_.back();
  if (now < kMicroseconds || last.work == first.work) return std::nullopt;
  const double pace = static_cast<double>(last.time - first.time) / (last.work - first.work);
  const int64_t left = static_cast<int64_t>((total_work_ - last.work) * pace) - (now - last.time);
  return left > 0 ? std::optional(left) : std::nullopt;
}

}  // namespace rp
