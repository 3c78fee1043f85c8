#include "make/watch/accounts.h"

#include "base/utf8.h"
#include "make/publish.h"
#include "make/watch/words.h"

namespace rp {
namespace {

// How often each job's tally counts. A stage that only merges is counted at its last merges.
std::vector<size_t> times_counted(const Plan& plan) {
  std::vector<size_t> times(plan.jobs.size());
  std::set<size_t> reading;
  for (const Reading& one : plan.readings) {
    ++times[one.job];
    reading.insert(plan.jobs[one.job].stage);
  }
  for (size_t stage = 1; stage < plan.stage_outputs.size(); ++stage) {
    if (reading.contains(stage)) continue;
    for (const Slice& slice : plan.stage_outputs[stage]) ++times[slice.job];
  }
  return times;
}

}  // namespace

Account& Account::operator+=(const Account& more) {
  jobs += more.jobs;
  done += more.done;
  elapsed += more.elapsed;
  bytes_written += more.bytes_written;
  unparsed = unparsed || more.unparsed;
  counts += more.counts;
  return *this;
}

LeftOut last_left_out(const Workspace& workspace) {
  return Basis::load(workspace).value_or(Basis()).left_out;
}

Accounts::Accounts(const Variables& variables)
    : workspace(variables, Access::kLook),
      left_out(last_left_out(workspace)),
      plan(workspace.plan(ids_of(left_out))),
      state(survey(plan, workspace.stages, false)),
      by_job(plan.jobs.size(), {.jobs = 1}),
      by_stage(workspace.pipeline.entries.size() + 1) {
  const std::vector<size_t> times = times_counted(plan);
  for (size_t job = 0; job < plan.jobs.size(); ++job) {
    Account& account = by_job[job];
    if (const auto& record = state.records[job]) {
      account.done = 1;
      account.elapsed = record->elapsed;
      for (const Written& file : record->outputs) account.bytes_written += file.stamp.size;
      Counts counts = record->tally.counts;
      counts.bytes = bytes_read(job);
      account.unparsed = times[job] > 0 && counts.bytes > record->tally.counts.bytes &&
                         plan.jobs[job].task.program == "rp-apply";
      for (size_t i = 0; i < times[job]; ++i) account.counts += counts;
    }
    by_stage[plan.jobs[job].stage] += account;
  }
}

std::set<size_t> Accounts::doers_of(size_t stage) const {
  if (by_stage[stage].jobs > 0) return {stage};
  std::set<size_t> doers;
  for (const Entry& entry : workspace.pipeline.entries) {
    if (entry.from == stage) doers.merge(doers_of(entry.number));
  }
  return doers;
}

uint64_t Accounts::bytes_read(size_t job) const {
  uint64_t bytes = 0;
  if (const auto& record = state.records[job]) bytes = record->tally.counts.bytes;
  if (bytes > 0) return bytes;
  for (const Slice& slice : plan.jobs[job].inputs) {
    if (slice.input != nullptr) {
      bytes += slice.range ? slice.range->length : slice.input->stamp.size;
    } else if (const auto& maker = state.records[slice.job]) {
      bytes += maker->outputs[slice.output].stamp.size;
    }
  }
  return bytes;
}

Account Accounts::total() const {
  Account sum;
  for (const Account& stage : by_stage) sum += stage;
  return sum;
}

std::vector<Strings> stage_table(const Accounts& accounts) {
  std::vector<Strings> rows = {
      {"stage", "name", "jobs", "time", "in", "out", "read", "kept", "filtered", "set aside"}};
  for (const Entry& entry : accounts.workspace.pipeline.entries) {
    const auto& [jobs, done, elapsed, written, unparsed, counts] = accounts.by_stage[entry.number];
    Strings& row = rows.emplace_back(Strings{cat(entry.number), printable(entry.name)});
    if (jobs == 0) {
      Strings doers;
      for (const size_t stage : accounts.doers_of(entry.number)) doers.push_back(cat(stage));
      row.push_back(doers.empty() ? "no jobs"
                                  : cat("fused into stage", doers.size() > 1 ? "s " : " ",
                                        join(doers, ", ")));
      continue;
    }
    row.insert(row.end(),
               {done == jobs ? grouped(jobs) : cat(grouped(done), '/', grouped(jobs)),
                describe_time(elapsed), describe_size(counts.bytes), describe_size(written),
                unparsed ? "-" : grouped(counts.read()), unparsed ? "-" : grouped(counts.kept),
                grouped(counts.filtered), grouped(counts.set_aside)});
  }
  return rows;
}

Strings remarks_on(Accounts& accounts) {
  Strings remarks;
  const Account total = accounts.total();
  if (total.done < total.jobs) {
    remarks.push_back(cat(many(total.jobs - total.done, "job"),
                          " still to run, and not counted here; `make why` tells why."));
  } else if (!outdated_results(accounts.workspace, accounts.plan).empty()) {
    remarks.emplace_back("All jobs are done, but `make` has yet to write the results.");
  } else {
    remarks.emplace_back("All jobs are done, and the results are up to date.");
  }
  if (total.counts.set_aside > 0) {
    remarks.push_back(
        cat(many(total.counts.set_aside, "record"), " set aside; see `make rejects`."));
  }
  for (const auto& [id, message] : accounts.left_out)
    remarks.push_back("Left out by the last run: " + printable(message));
  return remarks;
}

std::string describe_inputs(const Plan& plan, const Job& job) {
  if (job.inputs.empty()) return "no input";
  const Slice& first = job.inputs[0];
  const size_t more = job.inputs.size() - 1;
  if (first.input == nullptr && (more > 0 || first.source.empty()))
    return cat(many(more + 1, "file"), " of stage ", plan.jobs[first.job].stage);
  const std::string name = printable(first.input != nullptr ? first.input->path : first.source);
  if (more > 0) return cat(name, " and ", many(more, "more file"));
  if (first.count > 1) return cat(name, ", part ", first.number, " of ", first.count);
  return first.range ? cat(name, " from byte ", grouped(first.range->offset)) : name;
}

}  // namespace rp
