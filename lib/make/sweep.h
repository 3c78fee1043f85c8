// Removing what is no longer needed. Only files that the toolkit wrote are ever removed.
#pragma once

#include "make/workspace.h"

namespace rp {

// After a successful run: removes the run directories that no view's latest plan has, and this
// view's unedited `per_input` results whose input is gone, in a directory that `plan` still fills.
void sweep(Workspace& workspace, const Plan& plan);

// Removes the stage files and the unedited results of a pipeline, which need not be valid. What
// other pipelines keep in the same stage directory stays.
void clean(const Variables& variables);

// Removes what these jobs have left, so that they can run.
void remove_job_files(StageDirectory& stages, const Plan& plan, const std::vector<size_t>& jobs);

}  // namespace rp
