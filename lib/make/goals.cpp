#include "make/goals.h"

#include <unistd.h>

#include <numeric>

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "make/build.h"
#include "make/launcher.h"
#include "make/rules.h"
#include "make/sweep.h"
#include "make/watch/watch.h"

namespace rp {
namespace {

int show_help(const MakeCall& call);

int remove_all(const MakeCall& call) {
  remove_report(call.variables);
  clean(call.variables);
  return 0;
}

// For a goal that may change files, and so must not act under make -n or -q.
template <int (*kRun)(const MakeCall&)>
int in_earnest(const MakeCall& call) {
  if (call.question) return 1;
  return call.dry_run ? 0 : kRun(call);
}

struct Goal {
  std::string_view name;
  std::string_view help;
  int (*run)(const MakeCall&);
};

constexpr Goal kGoals[] = {
    {"all", "bring the results up to date (the default); -j8 runs 8 jobs at once", build},
    {"slurm", "the same on a Slurm cluster, JOBS=N jobs at once", build_on_slurm},
    {"why", "tell what would run, and why", show_why},
    {"status", "show each stage's jobs, time, bytes and records", show_status},
    {"log", "print the same for each job, as JSON lines", show_log},
    {"report", "write a web page with the pipeline, a timeline and the result",
     in_earnest<write_report>},
    {"cat", "print the records of the stage that STAGE names", in_earnest<show_stage>},
    {"rejects", "print the records set aside, with file and line", show_rejects},
    {"verify", "hash the stage files again, and remove the damaged", in_earnest<verify_stages>},
    {"clean", "remove the stage files and the results", in_earnest<remove_all>},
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
  STAGE=NAME    the entry, by name or number, for cat and rejects
  LAUNCH=TEXT   put this command, such as 'srun --exact -N1 -n1', before each job's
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
