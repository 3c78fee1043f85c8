#include <algorithm>

#include "base/report.h"
#include "base/utf8.h"
#include "make/watch/accounts.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"
#include "record/time.h"

namespace rp {
namespace {

std::string millionths(int64_t microseconds) {
  return cat(kMicroseconds + microseconds % kMicroseconds).substr(1);
}

std::string log_line(Accounts& accounts, size_t index) {
  const Job& job = accounts.plan.jobs[index];
  StageDirectory& stages = accounts.workspace.stages;
  const std::string start =
      cat("{\"stage\":", job.stage,
          ",\"name\":", json_string(accounts.workspace.pipeline.entries[job.stage - 1].name),
          ",\"job\":", json_string(cat(stages.run_of(job), '/', job.number)),
          ",\"input\":", json_string(describe_inputs(accounts.plan, job)), ",\"state\":");
  const auto& record = accounts.state.records[index];
  if (!record) {
    const auto failure = JobFailure::load(stages.files_of(job));
    return start + (failure ? cat("\"failed\",\"error\":", json_string(failure->message), "}\n")
                            : "\"pending\"}\n");
  }
  const Account& account = accounts.by_job[index];
  const Counts& counts = account.counts;
  return cat(start, "\"done\",\"host\":", json_string(record->host), ",\"started\":\"",
             format_time(record->started / kMicroseconds, "%FT%T").value_or(""), '.',
             millionths(record->started), "Z\",\"seconds\":", record->elapsed / kMicroseconds, '.',
             millionths(record->elapsed), ",\"peak_memory\":", record->peak_memory,
             ",\"bytes_in\":", counts.bytes, ",\"bytes_out\":", account.bytes_written,
             ",\"read\":", account.unparsed ? "null" : cat(counts.read()),
             ",\"kept\":", account.unparsed ? "null" : cat(counts.kept),
             ",\"filtered\":", counts.filtered, ",\"set_aside\":", counts.set_aside, "}\n");
}

}  // namespace

int show_status(const MakeCall& call) {
  Accounts accounts(call.variables);
  const std::vector<Strings> rows = stage_table(accounts);
  std::vector<size_t> widths(rows[0].size());
  const auto is_remark = [&](const Strings& row, size_t i) {
    return row.size() < widths.size() && i + 1 == row.size();
  };
  for (const Strings& row : rows) {
    for (size_t i = 0; i < row.size() && !is_remark(row, i); ++i)
      widths[i] = std::max(widths[i], count_characters(row[i]));
  }
  for (const Strings& row : rows) {
    Strings cells = row;
    for (size_t i = 0; i < row.size() && !is_remark(row, i); ++i)
      cells[i].insert(i == 1 ? row[i].size() : 0, widths[i] - count_characters(row[i]), ' ');
    print(join(cells, "  "), '\n');
  }
  print('\n', join(remarks_on(accounts), "\n"), '\n');
  return 0;
}

int show_log(const MakeCall& call) {
  Accounts accounts(call.variables);
  end_quietly_on_closed_pipe();
  for (size_t job = 0; job < accounts.plan.jobs.size(); ++job) print(log_line(accounts, job));
  return 0;
}

}  // namespace rp
