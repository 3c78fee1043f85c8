#include "make/build.h"

#include <algorithm>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "io/process.h"
#include "make/guesses.h"
#include "make/publish.h"
#include "make/rules.h"
#include "make/sweep.h"
#include "make/verdict.h"
#include "make/watch/accounts.h"
#include "make/watch/monitor.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr int kMostAttempts = 5;

int preview(const MakeCall& call) {
  Workspace workspace(call.variables, Access::kLook);
  apply_force(workspace);
  const Plan& plan = workspace.plan();
  const Survey state = survey(plan, workspace.stages, false);
  const auto outdated = outdated_results(workspace, plan);
  if (call.question) return state.missing.empty() && outdated.empty() ? 0 : 1;
  for (const size_t job : state.missing)
    print(recipe_of(plan, plan.jobs[job], workspace.stages), '\n');
  for (const Result* result : outdated) print("# then write ", printable(result->path), '\n');
  return 0;
}

Endings run_jobs(const MakeCall& call, Workspace& workspace, const Plan& plan,
                 const std::vector<size_t>& jobs) {
  StageDirectory& stages = workspace.stages;
  const std::string rules = join_path(stages.root(), kPlanFile);
  if (stamp_of(rules).value_or(Stamp()).size > 0 && !is_plan_file(rules)) {
    throw Error(printable(rules),
                ": was not written by rp-gen; move it, or name another directory with WORK=");
  }
  remove_job_files(stages, plan, jobs);
  std::map<size_t, std::optional<Stamp>> lists;
  for (const size_t job : jobs) {
    write_job_list(plan, plan.jobs[job], stages);
    lists[job] = stamp_of(stages.files_of(plan.jobs[job]).list);
  }
  write_file(rules, rules_for(plan, jobs, stages,
                              MakeCall::variable("LAUNCH").empty() ? call.variables.threads : 1));

  Launch make{.command = {call.program, "--silent", "--no-builtin-variables", "--file=" + rules},
              .environment = MakeCall::variables_to_unset()};
  if (std::ranges::any_of(jobs, [&](size_t job) { return plan.jobs[job].task.skippable; })) {
    make.command.emplace_back("--keep-going");
  }
  // The filters must be those of this rp-gen, whose versions are in the fingerprints.
  const char* path = std::getenv("PATH");
  make.environment.push_back(cat("PATH=", own_directory(), ':', path != nullptr ? path : ""));
  Endings endings = run_watched(make, workspace, plan, jobs, call.silent);
  stages.refresh();
  std::set<size_t> misled;
  for (const auto& [job, stamp] : lists) {
    if (stamp_of(stages.files_of(plan.jobs[job]).list) != stamp) misled.insert(job);
  }
  if (!misled.empty()) {
    discard_jobs(plan, stages, misled);
    throw InputChanged(printable(stages.files_of(plan.jobs[*misled.begin()]).list));
  }
  return endings;
}

// A job that was killed, or that never got to run its command, has left no word of its own.
void record_endings(Workspace& workspace, const Plan& plan, const Endings& endings) {
  for (const auto& [index, ending] : endings) {
    const Job& job = plan.jobs[index];
    const JobFiles files = workspace.stages.files_of(job);
    if (JobFailure::load(files)) continue;
    const JobFailure failure{cat(describe_inputs(plan, job), ": ", job.task.program,
                                 " did not finish: ", printable(ending))};
    report(failure.message);
    if (!JobRecord::load(files)) failure.save(files);
  }
}

// The last line of a run that leaves `undone` jobs, of which `failed` are to blame.
void report_failure(const Pipeline& pipeline, const Plan& plan, const std::vector<size_t>& failed,
                    size_t undone) {
  std::string what = "make stopped early";
  if (!failed.empty()) {
    const Job& first = plan.jobs[failed[0]];
    what = cat(describe_stage(pipeline, first.stage), " failed on ", describe_inputs(plan, first),
               failed.size() > 1 ? cat(", as did ", many(failed.size() - 1, "other job")) : "");
    if (first.task.program != "rp-apply") what += advice_on_guess(plan, first.inputs);
  }
  report(what, "; ", grouped(plan.jobs.size() - undone), " of ", many(plan.jobs.size(), "job"),
         " done and kept, and the next make continues from there");
}

class Build {
 public:
  explicit Build(const MakeCall& call) : call_(call), workspace_(call.variables, Access::kChange) {}

  int run() {
    apply_force(workspace_);
    for (int attempt = 1;;) {
      try {
        if (const auto status = try_once()) return *status;
      } catch (const InputChanged& error) {
        if (++attempt > kMostAttempts) throw;
        report(error.what(), "; planning again");
      }
    }
  }

 private:
  // Nothing if jobs have been skipped, and so the plan must be made again.
  std::optional<int> try_once() {
    failed_.clear();
    const Plan& plan = workspace_.plan(ids_of(left_out_));
    workspace_.commit_plan();
    Survey state = survey(plan, workspace_.stages, true);
    if (!state.missing.empty()) {
      if (!call_.silent) announce(plan, state.missing);
      record_endings(workspace_, plan, run_jobs(call_, workspace_, plan, state.missing));
      const size_t skipped_before = left_out_.size();
      if (const size_t undone = collect(plan, state); undone > 0) {
        if (left_out_.size() > skipped_before && failed_.empty()) return std::nullopt;
        report_failure(workspace_.pipeline, plan, failed_, undone);
        return 1;
      }
    }
    conclude(workspace_, plan, state, left_out_);
    if (!call_.silent) summarise(plan);
    return 0;
  }

  void announce(const Plan& plan, const std::vector<size_t>& jobs) const {
    std::map<size_t, size_t> by_stage;
    for (const size_t job : jobs) ++by_stage[plan.jobs[job].stage];
    for (const auto& [stage, count] : by_stage)
      print(describe_stage(workspace_.pipeline, stage), ": ", counted(count, "job"), '\n');
  }

  // Loads the records of the jobs that were to run, and returns how many have none.
  size_t collect(const Plan& plan, Survey& state) {
    for (const size_t index : state.missing)
      state.records[index] = JobRecord::load(workspace_.stages.files_of(plan.jobs[index]));
    discard_spoiled_jobs(plan, workspace_.stages, state);
    size_t undone = 0;
    std::optional<InputChanged> changed;
    for (const size_t index : state.missing) {
      const Job& job = plan.jobs[index];
      const JobFiles files = workspace_.stages.files_of(job);
      if (state.records[index]) {
        ran_.insert(job.id());
        continue;
      }
      ++undone;
      const auto failure = JobFailure::load(files);
      if (!failure) continue;  // It never started.
      if (failure->cause == JobFailure::kInputChanged) {
        changed = InputChanged("an input");
      } else if (failure->cause == JobFailure::kProgramFailed && job.task.skippable) {
        left_out_[job.id()] = split(failure->message, '\n')[0];
      } else {
        failed_.push_back(index);
      }
    }
    if (changed && failed_.empty()) throw *changed;
    return undone;
  }

  void summarise(const Plan& plan) const {
    const size_t reused =
        std::ranges::count_if(plan.jobs, [&](const Job& job) { return !ran_.contains(job.id()); });
    print_summary(plan, ran_.size(), reused, started_);
  }

  const MakeCall& call_;
  const int64_t started_ = microseconds_now();
  Workspace workspace_;
  std::set<Digest> ran_;
  LeftOut left_out_;
  std::vector<size_t> failed_;
};

}  // namespace

std::optional<size_t> apply_force(Workspace& workspace) {
  const std::string given = MakeCall::variable("FORCE");
  if (given.empty()) return std::nullopt;
  const size_t stage = std::max<size_t>(stage_named(workspace.pipeline, "FORCE", given), 1);
  workspace.force(stage);
  return stage;
}

bool run_only(const MakeCall& call, Workspace& workspace, const Plan& plan,
              const std::vector<size_t>& jobs) {
  workspace.commit_plan();
  record_endings(workspace, plan, run_jobs(call, workspace, plan, jobs));
  return std::ranges::all_of(jobs, [&](size_t job) {
    return JobRecord::load(workspace.stages.files_of(plan.jobs[job])).has_value();
  });
}

void conclude(Workspace& workspace, const Plan& plan, const Survey& done, const LeftOut& left_out) {
  for (const auto& warning : judge_plan(workspace.pipeline, plan, done, workspace.stages))
    report(warning);
  publish(workspace, plan, done);
  Basis::save(workspace, plan, left_out);
  sweep(workspace, plan);
  for (const auto& [id, message] : left_out) report("left out: ", message);
}

void print_summary(const Plan& plan, size_t ran, size_t reused, int64_t started) {
  const int64_t hundredths = (microseconds_now() - started + 5000) / 10'000;
  Strings places;
  for (const Result& result : plan.results) places.push_back(printable(result.path));
  constexpr size_t kMostNamed = 4;
  if (places.size() > kMostNamed)
    places = {cat(places[0], " and ", places.size() - 1, " more files")};
  print(ran, " jobs run, ", reused, " reused, in ", hundredths / 100, '.', hundredths / 10 % 10,
        hundredths % 10, " s", places.empty() ? "" : "; see ", join(places, ", "), '\n');
}

int build(const MakeCall& call) {
  return call.dry_run || call.question ? preview(call) : Build(call).run();
}

}  // namespace rp
