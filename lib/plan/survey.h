// Which of a plan's jobs are done.
#pragma once

#include <set>

#include "plan/stage_directory.h"

namespace rp {

struct Survey {
  std::vector<std::optional<JobRecord>> records;  // By job.
  std::vector<size_t> missing;                    // The jobs to run, in the order of the plan.
};

// A job is missing if it has no record, or if its files do not match that record and a result or a
// missing job needs them. So is a spoiled job: one that has read a damaged file, or comes after one
// that has. With `restamp`, a file that had to be hashed gets its new stamp recorded, and spoiled
// jobs lose their records.
Survey survey(const Plan& plan, StageDirectory& stages, bool restamp);

// For when the missing jobs have run and their records have been filled in. If one has read a file
// that is damaged now, discards it and throws InputChanged.
void discard_spoiled_jobs(const Plan& plan, StageDirectory& stages, Survey& state);

// Removes the records of these jobs, and of all that come after them.
void discard_jobs(const Plan& plan, StageDirectory& stages, std::set<size_t> jobs);

// Whether a file is still what was written: by its stamp, or else by its size and digest. In the
// second case `file.stamp` is brought up to date.
bool is_intact(Written& file);

}  // namespace rp
