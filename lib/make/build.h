// `make all`: plan, run the missing jobs, judge, publish and tidy up.
#pragma once

#include "make/make_call.h"
#include "make/watch/basis.h"
#include "plan/survey.h"

namespace rp {

// Returns the exit status. Under -n it prints the commands; under -q it only answers.
int build(const MakeCall& call);

// The end of a run whose jobs are all done: reports, publishes and tidies up. Throws Error if the
// data as a whole is unusable.
void conclude(Workspace& workspace, const Plan& plan, const Survey& done,
              const LeftOut& left_out = {});

// Carries out FORCE, if it is given, and returns its stage.
std::optional<size_t> apply_force(Workspace& workspace);

// Runs these jobs, given that all else that they need is done, and publishes nothing. False if one
// fails.
bool run_only(const MakeCall& call, Workspace& workspace, const Plan& plan,
              const std::vector<size_t>& jobs);

// Prints "N jobs run, M reused", the time since `started` in microseconds, and the results' names.
void print_summary(const Plan& plan, size_t ran, size_t reused, int64_t started);

}  // namespace rp
