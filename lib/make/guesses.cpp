#include "make/guesses.h"

#include <algorithm>

#include "plan/columns.h"

namespace rp {
namespace {

bool is_guessed(const Plan& plan, const Slice& slice) {
  return slice.input == nullptr && slice.format != nullptr && plan.jobs[slice.job].task.guessed;
}

struct Head {
  Strings columns;
  bool has_rows = false;
};

Head head_of(const Piece& piece, const Options& reading) {
  const Settings settings(format_part(reading));
  TextFile file(piece, settings);
  Buffer rows;
  file.read(file.body_offset(), kToEnd)->fill(rows, 1);
  return {column_names(file), !rows.empty()};
}

// Outputs of one line each, such as counts, are tables only under the header of their input.
bool are_one_table(const Plan& plan, const Slices& outputs, StageDirectory& stages) {
  Head all;
  size_t headers = 0;
  for (const Slice& slice : outputs) {
    const Piece piece = stages.piece_of(plan, slice);
    if (!stamp_of(piece.path)) continue;
    const Head head = head_of(piece, {{"format", std::string(slice.format->name)}});
    if (head.columns.empty()) continue;
    if (headers++ > 0 && head.columns != all.columns) return false;
    all = {head.columns, all.has_rows || head.has_rows};
  }
  if (headers < 2 || all.has_rows) return true;
  const Job& job = plan.jobs[outputs[0].job];
  Options reading = job.task.options;
  reading.set("format", outputs[0].format->name);
  return head_of(stages.piece_of(plan, job.inputs.at(0)), reading).columns == all.columns;
}

}  // namespace

void check_guessed_tables(const Pipeline& pipeline, const Plan& plan, StageDirectory& stages) {
  const bool per_input = pipeline.settings.has("per_input");
  // By the stage that wrote them, the one that reads them (0 for a result), and the input.
  std::map<std::tuple<size_t, size_t, std::string_view>, Slices> together;
  const auto note = [&](const Slices& slices, size_t reader) {
    for (const Slice& slice : slices) {
      if (!is_guessed(plan, slice) || !is_table(*slice.format)) continue;
      together[{plan.jobs[slice.job].stage, reader, per_input ? slice.source : ""}].push_back(
          slice);
    }
  };
  for (const Result& result : plan.results) note(result.slices, 0);
  for (const Reading& reading : plan.readings) {
    const Job& job = plan.jobs[reading.job];
    if (job.task.program != "rp-apply") note(reading.inputs, job.stage);
  }
  for (const auto& [key, outputs] : together) {
    if (outputs.size() < 2) continue;
    try {
      if (!are_one_table(plan, outputs, stages)) throw Error("its outputs do not share a header");
    } catch (const InputChanged&) {
      throw;
    } catch (const Error& error) {
      throw Error(pipeline.entries[std::get<0>(key) - 1].place, ": ", error.what(),
                  advice_on_guess(plan, outputs));
    }
  }
}

std::string advice_on_guess(const Plan& plan, const Slices& slices) {
  const auto guessed =
      std::ranges::find_if(slices, [&](const Slice& slice) { return is_guessed(plan, slice); });
  if (guessed == slices.end()) return "";
  return cat("; the output of entry ", plan.jobs[guessed->job].stage, " was taken for ",
             guessed->format->name, ": give it an 'output_format', such as \"lines\" for any text");
}

}  // namespace rp
