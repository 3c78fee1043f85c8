// Running the make that runs a plan's jobs, while showing how far it is.
#pragma once

#include "io/process.h"
#include "make/workspace.h"

namespace rp {

// How make saw jobs fail, by job: "Killed", "Error 1".
using Endings = std::map<size_t, std::string>;

// Returns as soon as make has ended. What jobs print is passed on in whole lines; make's own lines
// about failed jobs are returned instead.
Endings run_watched(Launch make, Workspace& workspace, const Plan& plan,
                    const std::vector<size_t>& jobs, bool silent);

}  // namespace rp
