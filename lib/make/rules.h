// A plan's jobs as the rules of a Makefile.
#pragma once

#include "plan/stage_directory.h"

namespace rp {

constexpr std::string_view kPlanFile = "plan.mk";

// A Makefile that runs `jobs`, given that the others are done. Each recipe is one filter command.
// A job that nothing can run beside gets `threads` threads, and every other job one.
std::string rules_for(const Plan& plan, const std::vector<size_t>& jobs, StageDirectory& stages,
                      size_t threads = 1);

// A job's command, as a shell reads it.
std::string recipe_of(const Plan& plan, const Job& job, StageDirectory& stages, size_t threads = 1);

// Writes the list of inputs that a job's command reads.
void write_job_list(const Plan& plan, const Job& job, StageDirectory& stages);

// Whether rules_for() wrote this file.
bool is_plan_file(const std::string& path);

}  // namespace rp
