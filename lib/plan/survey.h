// Which of a plan's jobs are done.
#pragma once

#include "plan/stage_directory.h"

namespace rp {

struct Survey {
  std::vector<std::optional<JobRecord>> records;  // By job.
  std::vector<size_t> missing;                    // The jobs to run, in the order of the plan.
};

// A job is missing if it has no record, or if its files do not match that record and a result or a
// missing job needs them. With `restamp`, a file that had to be hashed gets its new stamp recorded.
Survey survey(const Plan& plan, StageDirectory& stages, bool restamp);

// Whether a file is still what was written: by its stamp, or else by its size and digest. In the
// second case `file.stamp` is brought up to date.
bool is_intact(Written& file);

}  // namespace rp
