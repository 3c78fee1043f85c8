#include "make/goals.h"

#include <unistd.h>

#include <numeric>

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "make/build.h"
#include "make/rules.h"
#include "make/sweep.h"

namespace rp {
namespace {

int show_help(const MakeCall& call);

int remove_all(const MakeCall& call) {
  if (call.question) return 1;
  if (!call.dry_run) clean(call.variables);
  return 0;
}

struct Goal {
  std::string_view name;
  std::string_view help;
  int (*run)(const MakeCall&);
};

constexpr Goal kGoals[] = {
    {"all", "bring the results up to date (the default); -j8 runs 8 jobs at once", build},
    {"clean", "remove the stage files and the results", remove_all},
    {"help", "show this", show_help},
};

int show_help(const MakeCall& /*call*/) {
  print("Goals:\n");
  for (const Goal& goal : kGoals)
    print("  ", goal.name, std::string(14 - goal.name.size(), ' '), goal.help, '\n');
  print(R"(
Variables:
  DATA=PATH     read this directory, file or glob instead of the pipeline's `data`
  RESULT=PATH   write the result here
  WORK=DIR      keep the stage files here (default: stages)
  FORCE=N       redo stage N and those after it
  PIPELINE=FILE run another pipeline file of this directory

make -n prints the commands that would run; make -q tells by its status whether any would.
)");
  return 0;
}

}  // namespace

int run_goal(std::string_view name) {
  const MakeCall call = MakeCall::from_environment();
  if (call.touch)
    throw UsageError("make -t cannot mark work as done: stage files count by their contents");
  for (const Goal& goal : kGoals) {
    if (goal.name == name) return goal.run(call);
  }
  throw UsageError("unknown goal '", name, "'; see make help");
}

void print_plan(const std::string& pipeline_path) {
  if (chdir(parent_of(pipeline_path).c_str()) != 0) throw_errno(printable(pipeline_path));
  Workspace workspace(
      {.pipeline = std::string(base_name(pipeline_path)), .threads = usable_cores()},
      Access::kChange);
  const Plan& plan = workspace.plan();
  workspace.commit_plan();
  std::vector<size_t> jobs(plan.jobs.size());
  std::iota(jobs.begin(), jobs.end(), 0);
  for (const Job& job : plan.jobs) write_job_list(plan, job, workspace.stages);
  print(rules_for(plan, jobs, workspace.stages));
}

}  // namespace rp
