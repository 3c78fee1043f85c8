// Running jobs on other hosts, over a shared file system: LAUNCH= and `make slurm`.
#pragma once

#include "make/make_call.h"

namespace rp {

// The shell text that goes before a job's command; empty without a LAUNCH. srun is also told the
// job's memory.
std::string launch_prefix(const Task& task);

// Builds through srun, inside one allocation of JOBS tasks. Returns the exit status.
int build_on_slurm(const MakeCall& call);

}  // namespace rp
