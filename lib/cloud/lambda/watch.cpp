#include "cloud/lambda/watch.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "cloud/lambda/invoke.h"

namespace rp::cloud {
namespace {

constexpr size_t kMostAttempts = 3;
constexpr size_t kMostReminders = 6;
constexpr double kStragglerFactor = 3;

// What is known of a job's latest attempt. Times are in seconds since the run began.
struct JobState {
  size_t attempt = 0;
  size_t reminders = 0;
  std::optional<double> asked;
  std::optional<double> started;
  std::optional<std::string> broke;  // The key that says why.
  bool done = false;
};

class Watcher {
 public:
  Watcher(const Account& account, const Bucket& bucket, const Graph& graph,
          const WatchSettings& settings)
      : account_(account),
        bucket_(bucket),
        graph_(graph),
        settings_(settings),
        jobs_(graph.nodes.size()) {}

  RunOutcome run() {
    while (true) {
      const bool more = start_due_jobs();
      if (!more || outcome_.stopped) return std::move(outcome_);
      // Listings are billed, so a long run is looked at less often.
      std::this_thread::sleep_for(std::chrono::duration<double>(std::clamp(now() / 20, 0.05, 2.0)));
      look();
    }
  }

 private:
  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  void look() {
    const Listing marks = bucket_.list(run_prefix(graph_.run));
    if (!marks.contains(graph_key(graph_.run))) throw Error("the run was ended from elsewhere");
    for (const auto& [key, listed] : marks) {
      const auto mark = Mark::parse(key);
      if (!mark || mark->job >= jobs_.size() || jobs_[mark->job].done) continue;
      JobState& job = jobs_[mark->job];
      if (mark->kind == Mark::kDone) {
        job.done = true;
        ++outcome_.done;
        settings_.job_done();
        outcome_.failures.erase(mark->job);
        durations_[graph_.nodes[mark->job].function].push_back(now() - job.started.value_or(now()));
      } else if (mark->kind == Mark::kFailed && !outcome_.failures.contains(mark->job)) {
        note_failure(mark->job, key);
      } else if (mark->attempt == job.attempt && mark->kind == Mark::kBroke) {
        job.broke = key;
      } else if (mark->attempt == job.attempt && !job.started) {
        job.started = last_start_ = now();
      }
    }
    for (auto& [function, times] : durations_) std::ranges::sort(times);
  }

  void note_failure(size_t job, const std::string& key) {
    const auto log = Bucket(account_, graph_.log).get(graph_.log_key(job));
    outcome_.failures[job] =
        cat(log ? log->body : "", "log: ", graph_.log.url(graph_.log_key(job)));
    const auto mark = bucket_.get(key);
    if (!settings_.may_fail(job) || !mark || mark->body != Mark::kByApplication)
      outcome_.stopped = true;
  }

  // Returns false: the job is not due.
  bool give_up(size_t job, std::string_view why) {
    outcome_.failures[job] = why;
    outcome_.stopped = true;
    return false;
  }

  // False if nothing is running or ready.
  bool start_due_jobs() {
    bool more = false;
    std::vector<Attempt> due;
    for (size_t index = 0; index < jobs_.size() && !outcome_.stopped; ++index) {
      const std::vector<size_t>& after = graph_.nodes[index].after;
      if (jobs_[index].done || outcome_.failures.contains(index) ||
          !std::ranges::all_of(after, [&](size_t earlier) { return jobs_[earlier].done; })) {
        continue;
      }
      more = true;
      if (is_due(index)) due.push_back({index, jobs_[index].attempt});
    }
    invoke(account_, graph_, due);
    for (const Attempt& attempt : due) jobs_[attempt.job].asked = now();
    return more;
  }

  bool is_due(size_t index) {
    JobState& job = jobs_[index];
    if (!job.asked) {
      job.asked = now();
      return graph_.nodes[index].after.empty();  // Any other is an event's to start.
    }
    if (!job.started && !job.broke) return is_lost(index);
    if (!job.broke && !is_straggling(index)) return false;
    if (job.attempt + 1 == kMostAttempts) {
      const auto why = job.broke ? bucket_.get(*job.broke) : std::nullopt;
      return give_up(index, why ? why->body : "it never ended; it may need a larger 'memory_size'");
    }
    job = {.attempt = job.attempt + 1};
    ++outcome_.restarts;
    return true;
  }

  // While other jobs are starting, it may only be waiting its turn in Lambda's queue.
  bool is_lost(size_t index) {
    JobState& job = jobs_[index];
    const double wait = settings_.patience * (1U << std::min(job.reminders, kMostReminders));
    if (now() < job.asked.value_or(0) + wait) return false;
    if (job.reminders >= kMostReminders && now() > last_start_ + timeout_of(index)) {
      return give_up(
          index, cat("Lambda does not start it; see the log of ", graph_.nodes[index].function));
    }
    ++job.reminders;
    ++outcome_.restarts;
    return true;
  }

  bool is_straggling(size_t index) {
    const JobState& job = jobs_[index];
    const double running = now() - job.started.value_or(0);
    if (running > timeout_of(index) + settings_.patience) return true;
    const std::vector<double>& peers = durations_[graph_.nodes[index].function];
    if (job.attempt > 0 || peers.empty()) return false;
    return running > std::max(settings_.patience, kStragglerFactor * peers[peers.size() / 2]);
  }

  double timeout_of(size_t job) const {
    return static_cast<double>(settings_.timeouts.at(graph_.nodes[job].function));
  }

  const Account& account_;
  const Bucket& bucket_;
  const Graph& graph_;
  const WatchSettings& settings_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::vector<JobState> jobs_;
  std::map<std::string, std::vector<double>> durations_;  // By function, sorted.
  double last_start_ = 0;
  RunOutcome outcome_;
};

}  // namespace

RunOutcome watch(const Account& account, const Bucket& bucket, const Graph& graph,
                 const WatchSettings& settings) {
  return Watcher(account, bucket, graph, settings).run();
}

}  // namespace rp::cloud
