#include <fstream>

#include "base/report.h"
#include "base/utf8.h"
#include "io/spool.h"
#include "make/watch/accounts.h"
#include "make/watch/retrace.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"

namespace rp {
namespace {

// Takes `label` and the number after it off the start of `text`.
std::optional<uint64_t> take_number(std::string_view& text, std::string_view label) {
  if (!text.starts_with(label)) return std::nullopt;
  const std::string_view digits = text.substr(label.size(), text.find(',', 1) - label.size());
  text.remove_prefix(label.size() + digits.size());
  return parse_count(digits);
}

// A job lists its rejects by piece, and by line in that piece, which no renaming changes.
void list_rejects(Accounts& accounts, const Reading& reading, Retracer& retracer, Gatherer& out) {
  const Job& job = accounts.plan.jobs[reading.job];
  const std::string path = accounts.workspace.stages.files_of(job).rejects();
  std::ifstream stored(path);
  if (!stored) throw_errno(printable(path));
  for (std::string text; std::getline(stored, text);) {
    std::string_view rest = text;
    const auto piece = take_number(rest, "{\"piece\":");
    const auto line = take_number(rest, ",\"line\":");
    if (!piece || !line || *piece >= reading.inputs.size() || !rest.ends_with('}'))
      throw Error(printable(path), ": is damaged; remove it, and run make again");
    const Slice& slice = reading.inputs[*piece];
    const Place place = retracer.locate(job, slice, *line);
    const bool elsewhere = !slice.source.empty() && slice.source != place.file;
    out.buffer().append(cat(
        "{\"stage\":", job.stage, ",\"file\":", json_string(place.file), ",\"line\":", place.line,
        elsewhere ? ",\"source\":" + json_string(slice.source) : "", rest, '\n'));
  }
  out.flush();
}

}  // namespace

int show_rejects(const MakeCall& call) {
  Accounts accounts(call.variables);
  const std::string given = MakeCall::variable("STAGE");
  const size_t named = given.empty() ? 0 : stage_named(accounts.workspace.pipeline, "STAGE", given);
  const std::set<size_t> only = accounts.doers_of(named);
  Retracer retracer(accounts.plan, accounts.workspace.stages);
  end_quietly_on_closed_pipe();
  Output output("-");
  Gatherer out(output);
  for (const Reading& reading : accounts.plan.readings) {
    const auto& record = accounts.state.records[reading.job];
    if (!record || (named > 0 && !only.contains(accounts.plan.jobs[reading.job].stage))) continue;
    for (const auto& [piece, tally] : record->tally.pieces)
      retracer.pass(reading.inputs.at(piece), tally.lines);
    if (record->tally.counts.set_aside > 0) list_rejects(accounts, reading, retracer, out);
  }
  if (const size_t missing = accounts.state.missing.size(); missing > 0)
    report(many(missing, "job"), " still to run; the list lacks what they will set aside");
  return 0;
}

}  // namespace rp
