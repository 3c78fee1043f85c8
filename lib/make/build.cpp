#include "make/build.h"

#include <algorithm>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "io/process.h"
#include "make/publish.h"
#include "make/rules.h"
#include "make/sweep.h"
#include "make/verdict.h"

namespace rp {
namespace {

constexpr int kMostAttempts = 5;

void apply_force(Workspace& workspace) {
  const std::string given = MakeCall::variable("FORCE");
  if (given.empty()) return;
  const auto& entries = workspace.pipeline.entries;
  const auto named = std::ranges::find(entries, given, &Entry::name);
  const size_t stage =
      named != entries.end() ? named->number : parse_count(given).value_or(SIZE_MAX);
  if (stage > entries.size()) {
    throw UsageError("FORCE takes an entry's name or a stage from 1 to ", entries.size(), ", not '",
                     printable(given), "'");
  }
  workspace.force(std::max<size_t>(stage, 1));
}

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
    const Plan& plan = workspace_.plan(skipped_);
    workspace_.commit_plan();
    Survey state = survey(plan, workspace_.stages, true);
    if (!state.missing.empty()) {
      run_jobs(plan, state.missing);
      const size_t skipped_before = skipped_.size();
      if (!collect(plan, state))
        return skipped_.size() > skipped_before && !failed_ ? std::nullopt : std::optional(1);
    }
    conclude(workspace_, plan, state);
    for (const auto& message : skipped_messages_) report("left out: ", message);
    if (!call_.silent) summarise(plan);
    return 0;
  }

  void run_jobs(const Plan& plan, const std::vector<size_t>& jobs) {
    StageDirectory& stages = workspace_.stages;
    const std::string rules = join_path(stages.root(), kPlanFile);
    if (stamp_of(rules).value_or(Stamp()).size > 0 && !is_plan_file(rules)) {
      throw Error(printable(rules),
                  ": was not written by rp-gen; move it, or name another directory with WORK=");
    }
    for (const size_t job : jobs) {
      if (stages.runs().contains(RunName::of(plan.jobs[job])))
        remove_job_files(stages, plan.jobs[job]);
      write_job_list(plan, plan.jobs[job], stages);
    }
    write_file(rules, rules_for(plan, jobs, stages));
    if (!call_.silent) announce(plan, jobs);

    Launch make{.command = {call_.program, "--silent", "--no-builtin-variables", "--file=" + rules},
                .environment = MakeCall::variables_to_unset()};
    if (std::ranges::any_of(jobs, [&](size_t job) { return plan.jobs[job].task.skippable; })) {
      make.command.emplace_back("--keep-going");
    }
    // The filters must be those of this rp-gen, whose versions are in the fingerprints.
    const char* path = std::getenv("PATH");
    make.environment.push_back(cat("PATH=", own_directory(), ':', path != nullptr ? path : ""));
    Process(make).wait();
    stages.refresh();
  }

  void announce(const Plan& plan, const std::vector<size_t>& jobs) const {
    std::map<size_t, size_t> by_stage;
    for (const size_t job : jobs) ++by_stage[plan.jobs[job].stage];
    for (const auto& [stage, count] : by_stage) {
      print("stage ", stage, " (", printable(workspace_.pipeline.entries[stage - 1].name),
            "): ", counted(count, "job"), '\n');
    }
  }

  // Loads the records of the jobs that were to run. False if some did not end well.
  bool collect(const Plan& plan, Survey& state) {
    bool complete = true;
    std::optional<InputChanged> changed;
    for (const size_t index : state.missing) {
      const Job& job = plan.jobs[index];
      const JobFiles files = workspace_.stages.files_of(job);
      state.records[index] = JobRecord::load(files);
      if (state.records[index]) {
        ran_.insert(job.id());
        continue;
      }
      complete = false;
      const auto failure = JobFailure::load(files);
      if (!failure) continue;  // It never started.
      if (failure->cause == JobFailure::kInputChanged) {
        changed = InputChanged("an input");
      } else if (failure->cause == JobFailure::kProgramFailed && job.task.skippable) {
        skipped_.insert(job.id());
        skipped_messages_.push_back(split(failure->message, '\n')[0]);
      } else {
        failed_ = true;
      }
    }
    if (changed && !failed_) throw *changed;
    return complete;
  }

  void summarise(const Plan& plan) const {
    const size_t reused =
        std::ranges::count_if(plan.jobs, [&](const Job& job) { return !ran_.contains(job.id()); });
    const int64_t hundredths = (microseconds_now() - started_ + 5000) / 10'000;
    Strings places;
    for (const Result& result : plan.results) places.push_back(printable(result.path));
    constexpr size_t kMostNamed = 4;
    if (places.size() > kMostNamed)
      places = {cat(places[0], " and ", places.size() - 1, " more files")};
    print(ran_.size(), " jobs run, ", reused, " reused, in ", hundredths / 100, '.',
          hundredths / 10 % 10, hundredths % 10, " s", places.empty() ? "" : "; see ",
          join(places, ", "), '\n');
  }

  const MakeCall& call_;
  const int64_t started_ = microseconds_now();
  Workspace workspace_;
  std::set<Digest> ran_;
  std::set<Digest> skipped_;
  Strings skipped_messages_;
  bool failed_ = false;
};

}  // namespace

void conclude(Workspace& workspace, const Plan& plan, const Survey& done) {
  for (const auto& warning : judge_plan(workspace.pipeline, plan, done, workspace.stages))
    report(warning);
  publish(workspace, plan);
  sweep(workspace, plan);
}

int build(const MakeCall& call) {
  return call.dry_run || call.question ? preview(call) : Build(call).run();
}

}  // namespace rp
