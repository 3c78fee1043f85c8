// Judging what a plan's jobs have read, stage by stage.
#pragma once

#include "plan/pipeline.h"
#include "plan/survey.h"

namespace rp {

// Returns the warnings, such as for records set aside. Throws Error for a field that no record of
// a stage has, and for a file in which nothing parses. Jobs without a record are passed over.
Strings judge_plan(const Pipeline& pipeline, const Plan& plan, const Survey& survey,
                   StageDirectory& stages);

}  // namespace rp
