#include "plan/kinds/reduce.h"

#include "format/formats.h"
#include "record/key.h"

namespace rp {

void require_identifier(const Entry& entry) {
  if (!entry.parameters.has("key"))
    throw UsageError("'identifier' is required: the field to go by");
  FieldSet fields;
  const Key checked(entry.parameters.all("key"), fields);
}

Slice add_final_job(Planner& planner, const Entry& entry, const Step& step, const Stream& stream,
                    Unit unit, size_t bin) {
  for (Slice& slice : unit) {
    slice.family = slice.fingerprint();
    slice.number = slice.count = 1;
    slice.bin = bin;
  }
  return planner.add_job(entry, step, stream, unit).at(0);
}

Reduction partial_reduction(Planner& planner, const Entry& entry, std::string_view program,
                            const Stream& input, const Options& options) {
  const auto make = [&](bool merges, bool partial) {
    Step step = planner.step(entry, program, merges ? Stream() : input, partial ? "part" : "jsonl");
    step.task.options.add_all(options);
    if (merges) step.task.options.add("merge");
    if (partial) step.task.options.add("partial");
    step.reads_records = !merges;
    return step;
  };
  return {make(false, false), make(false, true), make(true, true), make(true, false)};
}

Stream plan_repeatable(Planner& planner, const Entry& entry, std::string_view program, Stream input,
                       const Options& options) {
  const auto make = [&](const Stream& stream) {
    Step step = planner.step(entry, program, stream, extension_of(input.record_format()));
    step.task.options.add_all(options);
    step.reads_records = &stream == &input;
    return step;
  };
  Slice result;
  if (mentions_file(options)) {  // A record loses its file's name once it is written.
    input.split.reset();
    planner.apply_split(input);
    result = add_final_job(planner, entry, make(input), input, input.slices);
  } else {
    const Step merge = make(input.rewritten_as({}));
    result = reduce(planner, entry, {make(input), make(input), merge, merge, true}, input);
  }
  return input.rewritten_as({result});
}

Slice reduce(Planner& planner, const Entry& entry, const Reduction& reduction, Stream& input) {
  const std::vector<Unit> units = planner.units(entry, input, reduction.rewrites);
  // The partial result of a sizeable input is still of use once a second input has come.
  if (units.empty() || (units.size() == 1 && !Planner::stands_alone(units[0][0], input)))
    return add_final_job(planner, entry, reduction.whole, input, units.empty() ? Unit() : units[0]);
  const Slices partials = planner.add_jobs(entry, reduction.first, input, units);
  // A merge of some tables would give each of their records the columns of all.
  const bool at_once = reduction.rewrites && is_table(input.record_format());
  return add_final_job(planner, entry, reduction.last, Stream(),
                       at_once ? partials : planner.merge_down(entry, reduction.merge, partials));
}

}  // namespace rp
