#include "make/verdict.h"

#include <algorithm>

#include "make/guesses.h"
#include "plan/kind.h"

namespace rp {
namespace {

struct Stage {
  FieldReport fields;
  FileTallies files;
  Counts counts;
  std::string advice;  // For an error.
};

// Whether a stored filter has removed records that the entry would have seen, had it been fused.
bool is_thinned(const Pipeline& pipeline, const Entry& entry,
                const std::map<size_t, Stage>& stages) {
  for (size_t number = entry.from; number > 0;) {
    const Entry& earlier = pipeline.entries[number - 1];
    const bool fusable = earlier.kind == &kGrep || earlier.kind == &kParse ||
                         earlier.kind == &kSplit || earlier.kind == &kInitiate ||
                         earlier.kind == &kMap;
    if (!fusable) return false;
    const auto stage = stages.find(number);
    if (stage != stages.end() && stage->second.counts.filtered > 0) return true;
    number =
        earlier.kind == &kInitiate ? earlier.parameters.count("input_key_prefix", 0) : earlier.from;
  }
  return false;
}

}  // namespace

Strings judge_plan(const Pipeline& pipeline, const Plan& plan, const Survey& survey,
                   StageDirectory& stages) {
  check_guessed_tables(pipeline, plan, stages);
  std::map<size_t, Stage> by_stage;
  for (const Reading& reading : plan.readings) {
    const auto& record = survey.records[reading.job];
    if (!record) continue;
    Stage& stage = by_stage[plan.jobs[reading.job].stage];
    stage.fields.merge(record->tally.fields);
    stage.counts += record->tally.counts;
    if (stage.advice.empty()) stage.advice = advice_on_guess(plan, reading.inputs);
    for (const auto& [piece, tally] : record->tally.pieces) {
      const Slice& slice = reading.inputs.at(piece);
      if (!slice.range || slice.range->offset == 0 || stage.files.empty()) {
        stage.files.emplace_back(stages.piece_of(plan, slice).name, PieceTally());
      }
      stage.files.back().second.extend(tally);
    }
  }

  Strings warnings;
  for (const auto& [number, stage] : by_stage) {
    const std::string& place = pipeline.entries[number - 1].place;
    for (const auto& warning : judge({}, stage.files, true)) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
    if (stage.counts.unmatched > 0) {
      warnings.push_back(cat(place, ": ", describe_unmatched(stage.counts)));
    }
    try {
      const bool whole = !is_thinned(pipeline, pipeline.entries[number - 1], by_stage);
      for (const auto& warning : judge(stage.fields, {}, whole))
        warnings.push_back(cat(place, ": ", warning));
    } catch (const Error& error) {
      throw Error(place, ": ", error.what(), stage.advice);
    }
  }
  return warnings;
}

}  // namespace rp
