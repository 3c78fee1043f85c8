// What a pipeline's jobs have done, added up from their records. So a reused job counts like one
// that has just run, and no two jobs ever write to one log.
#pragma once

#include "make/watch/basis.h"
#include "plan/survey.h"

namespace rp {

struct Account {
  size_t jobs = 0;
  size_t done = 0;
  int64_t elapsed = 0;
  uint64_t bytes_written = 0;
  bool unparsed = false;  // Files were handed on as they are, so their records were not counted.
  Counts counts;  // Of the stage's input: a merge adds nothing, and each of two equal files counts.

  Account& operator+=(const Account& more);
};

// The pipeline as it is now, less the jobs that the last run left out. Nothing is written.
struct Accounts {
  explicit Accounts(const Variables& variables);

  // The stages whose jobs do this one's work: itself, or else those that it is fused into.
  std::set<size_t> doers_of(size_t stage) const;
  // The size of a done job's input.
  uint64_t bytes_read(size_t job) const;
  Account total() const;

  Workspace workspace;
  const LeftOut left_out;
  const Plan& plan;
  const Survey state;
  std::vector<Account> by_job;
  std::vector<Account> by_stage;
};

// The rows of `make status`, headings first. That of a stage without jobs ends in a remark, as its
// third cell.
std::vector<Strings> stage_table(const Accounts& accounts);
// What else a reader of that table should know, in sentences.
Strings remarks_on(Accounts& accounts);

// The jobs that the last successful run left out.
LeftOut last_left_out(const Workspace& workspace);

// What a job reads, in the user's terms: "data/a.log", "data/a.log and 3 more files".
std::string describe_inputs(const Plan& plan, const Job& job);

}  // namespace rp
