// `make all`: plan, run the missing jobs, judge, publish and tidy up.
#pragma once

#include "make/make_call.h"
#include "plan/survey.h"

namespace rp {

// Returns the exit status. Under -n it prints the commands; under -q it only answers.
int build(const MakeCall& call);

// The end of a run whose jobs are all done: reports, publishes and tidies up. Throws Error if the
// data as a whole is unusable.
void conclude(Workspace& workspace, const Plan& plan, const Survey& done);

}  // namespace rp
