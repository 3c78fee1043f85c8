#include "make/verdict.h"

#include <algorithm>

namespace rp {

Strings judge_plan(const Pipeline& pipeline, const Plan& plan, const Survey& survey,
                   StageDirectory& stages) {
  struct Stage {
    FieldReport fields;
    FileTallies files;
    Counts counts;
  };
  std::map<size_t, Stage> by_stage;
  for (const Reading& reading : plan.readings) {
    const auto& record = survey.records[reading.job];
    if (!record) continue;
    Stage& stage = by_stage[plan.jobs[reading.job].stage];
    stage.fields.merge(record->tally.fields);
    stage.counts += record->tally.counts;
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
      for (const auto& warning : judge(stage.fields, {}, true))
        warnings.push_back(cat(place, ": ", warning));
    } catch (const Error& error) {
      throw Error(place, ": ", error.what());
    }
  }
  return warnings;
}

}  // namespace rp
