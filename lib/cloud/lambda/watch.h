// Starting a run and following it. The chain needs no watcher, except to mend what was lost.
#pragma once

#include "cloud/lambda/order.h"

namespace rp::cloud {

struct WatchSettings {
  // How long a job may be ready and not started, and the least time that makes it a straggler.
  double patience = 20;
  std::map<std::string, uint64_t> timeouts;  // In seconds, by function.
  std::function<bool(size_t job)> may_fail;  // Without ending the run.
  std::function<void()> job_done;
};

struct RunOutcome {
  size_t done = 0;
  size_t restarts = 0;
  std::map<size_t, std::string> failures;  // What each failed job said.
  bool stopped = false;                    // By one of those failures.
};

// Returns when no further job can run, or when one has failed that may not.
RunOutcome watch(const Account& account, const Bucket& bucket, const Graph& graph,
                 const WatchSettings& settings);

}  // namespace rp::cloud
