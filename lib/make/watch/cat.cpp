#include <algorithm>

#include "base/report.h"
#include "format/formats.h"
#include "make/build.h"
#include "make/publish.h"
#include "make/watch/accounts.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"
#include "ops/copy.h"

namespace rp {
namespace {

// What a stage hands on to the next: one stream, or one for each input with `per_input`.
struct StageRecords {
  StageRecords(const Variables& variables, Access access)
      : workspace(variables, access),
        stage(stage_named(workspace.pipeline, "STAGE", MakeCall::variable("STAGE"))),
        plan(workspace.plan(ids_of(last_left_out(workspace)), [&](Planner& planner) {
          Stream& stream = streams.emplace_back(planner.stream_of_stage(stage));
          stream.split.reset();
          planner.apply_split(stream);  // Leaves out a live log's unfinished line.
        })) {}

  // The jobs that must run before the streams can be read.
  std::vector<size_t> missing_jobs() {
    Plan wanted{.jobs = plan.jobs, .results = {Result()}};
    std::vector<bool> needed(plan.jobs.size());
    for (const Stream& stream : streams) {
      for (const Slice& slice : stream.slices) {
        if (slice.input != nullptr) continue;
        wanted.results[0].slices.push_back(slice);
        needed[slice.job] = true;
      }
    }
    std::vector<size_t> jobs = survey(wanted, workspace.stages, false).missing;
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
      if (!needed[*job]) continue;
      for (const size_t need : plan.jobs[*job].needs) needed[need] = true;
    }
    std::erase_if(jobs, [&](size_t job) { return !needed[job]; });
    return jobs;
  }

  void write(const Stream& stream, Sink& out) {
    if (stream.slices.empty()) return;
    const Format& format = stream.record_format();
    if (stream.is_stored() || &format == &kRaw) {
      return write_result(workspace, plan,
                          {"", stream.slices, &format, format_part(stream.reading)}, out);
    }
    Pieces pieces;
    for (const Slice& slice : stream.slices)
      pieces.push_back(workspace.stages.piece_of(plan, slice, true));
    Reader reader(stream.reading, std::move(pieces));
    copy_records(reader, out);
  }

  Workspace workspace;
  const size_t stage;
  std::vector<Stream> streams;
  const Plan& plan;
};

}  // namespace

int show_stage(const MakeCall& call) {
  std::optional<StageRecords> records(std::in_place, call.variables, Access::kLook);
  if (!records->missing_jobs().empty()) {
    records.emplace(call.variables, Access::kChange);
    const std::vector<size_t> jobs = records->missing_jobs();
    if (!call.silent) report("running ", many(jobs.size(), "job"), " first");
    if (!run_only(call, records->workspace, records->plan, jobs)) return 1;
    // Without the lock, so that a pager does not hold up other runs.
    records.emplace(call.variables, Access::kLook);
  }
  end_quietly_on_closed_pipe();
  Output out("-");
  for (const Stream& stream : records->streams) records->write(stream, out);
  out.commit();
  return 0;
}

}  // namespace rp
