#include "cloud/lambda/run.h"

#include <algorithm>

#include "base/clock.h"
#include "base/report.h"
#include "base/utf8.h"
#include "cloud/lambda/deploy.h"
#include "cloud/lambda/dispatch.h"
#include "cloud/lambda/fit.h"
#include "cloud/lambda/functions_of.h"
#include "cloud/lambda/watch.h"
#include "cloud/mirror/meter.h"
#include "cloud/mirror/pull.h"
#include "cloud/mirror/push.h"
#include "io/process.h"
#include "make/build.h"
#include "make/watch/accounts.h"
#include "make/watch/words.h"

namespace rp::cloud {
namespace {

class Run {
 public:
  Run(const Account& account, const Bucket& bucket, const Variables& variables,
      const MirrorSettings& settings, double patience)
      : account_(account),
        bucket_(bucket),
        settings_(settings),
        patience_(patience),
        workspace_(variables, settings.dry_run ? Access::kLook : Access::kChange),
        package_(own_directory(), programs_of(workspace_.pipeline)),
        deployment_(deployment_of(workspace_.pipeline, bucket.location(), package_)) {}

  // False if jobs have been skipped, and so the plan must be made again.
  bool try_once() {
    const Plan& plan = workspace_.plan(ids_of(left_out_));
    const LocalSources sources = local_sources(workspace_);
    if (!settings_.dry_run) workspace_.commit_plan();
    const std::vector<size_t> missing = missing_on_both_sides(plan);
    check_fit(workspace_.pipeline, plan, sources, missing);
    if (!missing.empty()) check_deployment();
    Index index = push(bucket_, workspace_, sources, settings_, true).index;
    if (settings_.dry_run) {
      print("then run ", counted(missing.size(), "job"), '\n');
      return true;
    }
    const Dispatch run = dispatch(workspace_, plan, sources, index, deployment_);
    if (!run.jobs.empty()) {
      if (missing.empty()) check_deployment();
      const RunOutcome outcome = follow(plan, run);
      index = close(run.graph);
      if (!accept(plan, run, outcome)) return false;
    }
    finish(plan, index);
    return true;
  }

 private:
  std::vector<size_t> missing_on_both_sides(const Plan& plan) {
    std::vector<size_t> missing = survey(plan, workspace_.stages, false).missing;
    const Index index = Index::load(bucket_);
    std::erase_if(missing,
                  [&](size_t job) { return index.jobs.contains(identity_of(plan.jobs[job])); });
    return missing;
  }

  // Other programs than the planned ones would store wrong files under right fingerprints.
  void check_deployment() const {
    const auto deployed = deployment_.recorded(bucket_);
    if (deployed && deployed->record() == deployment_.record()) return;
    if (!workspace_.pipeline.settings.has("setup")) {
      throw Error(deployed ? "the deployed functions are not those of this pipeline and toolkit"
                           : "the pipeline is not deployed",
                  "; run `rp-s3sync deploy`, or give it \"setup\": true");
    }
    deploy(Console(account_, bucket_, settings_.dry_run), deployment_, package_);
  }

  RunOutcome follow(const Plan& plan, const Dispatch& run) const {
    bucket_.put(orders_key(run.graph.run), run.orders.view());
    bucket_.put(graph_key(run.graph.run), run.graph.bytes());
    print("running ", counted(run.jobs.size(), "job"), " on Lambda\n");
    Meter meter("jobs", run.jobs.size(), [](uint64_t count) { return cat(count); });
    WatchSettings watching{
        .patience = patience_,
        .may_fail = [&](size_t job) { return plan.jobs[run.jobs[job]].task.skippable; },
        .job_done = [&] { meter.advance(1); }};
    for (const Function& function : deployment_.functions) {
      watching.timeouts[deployment_.lambda_name(function.name)] = function.timeout;
    }
    return watch(account_, bucket_, run.graph, watching);
  }

  // Ends the chain, and moves what it has done into the catalog.
  Index close(const Graph& graph) const {
    bucket_.remove({graph_key(graph.run)});
    for (uint64_t races = 1;; ++races) {
      Index index = Index::load(bucket_);
      Strings keys;
      for (const auto& [key, listed] : index.add_runs(bucket_, run_prefix(graph.run)))
        keys.push_back(key);
      if (index.save(bucket_)) {
        bucket_.remove(keys);
        return index;
      }
      back_off(races);
    }
  }

  bool accept(const Plan& plan, const Dispatch& run, const RunOutcome& outcome) {
    ran_ += outcome.done;
    if (outcome.restarts > 0)
      report("started again: ", counted(outcome.restarts, "lost or slow job"));
    for (const auto& [node, said] : outcome.failures) {
      const Job& job = plan.jobs[run.jobs[node]];
      const Strings lines = split(trim(said), '\n');
      left_out_[job.id()] = printable(lines[0]);
      report(describe_stage(workspace_.pipeline, job.stage), " failed on ",
             describe_inputs(plan, job), ':');
      for (const std::string& line : lines) report("  ", printable(line));
    }
    if (outcome.stopped) throw Error("the run has ended early; the next one keeps what was done");
    return outcome.failures.empty();
  }

  void finish(const Plan& plan, const Index& index) {
    std::set<size_t> published;
    for (const Result& result : plan.results) {
      for (const Slice& slice : result.slices) published.insert(slice.job);
    }
    PullList list(workspace_.stages);
    for (size_t job = 0; job < plan.jobs.size(); ++job) {
      const auto stored = index.jobs.find(identity_of(plan.jobs[job]));
      if (stored != index.jobs.end()) list.add_job(stored->second, published.contains(job));
    }
    list.fetch(bucket_, settings_.transfers);
    workspace_.stages.refresh();
    const Survey done = survey(plan, workspace_.stages, true);
    if (!done.missing.empty()) throw Error("stage files were deleted during the run; run again");
    conclude(workspace_, plan, done, left_out_);
    print_summary(plan, ran_, plan.jobs.size() - std::min(ran_, plan.jobs.size()), started_);
  }

  const Account& account_;
  const Bucket& bucket_;
  const MirrorSettings& settings_;
  double patience_;
  int64_t started_ = microseconds_now();
  Workspace workspace_;
  Package package_;
  Deployment deployment_;
  LeftOut left_out_;
  size_t ran_ = 0;
};

}  // namespace

void run_on_lambda(const Account& account, const Bucket& bucket, const Variables& variables,
                   const MirrorSettings& settings, double patience) {
  Run run(account, bucket, variables, settings, patience);
  while (!run.try_once()) {
  }
}

}  // namespace rp::cloud
