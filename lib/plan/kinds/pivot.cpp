#include "ops/pivot.h"

#include "format/formats.h"
#include "plan/kinds/keyed.h"
#include "plan/kinds/pivots.h"
#include "plan/kinds/reduce.h"

namespace rp {
namespace {

Options pivot_options(const Strings& keys, size_t bins) {
  Options options{{"number", cat(bins)}};
  for (const auto& key : keys) options.add("key", key);
  return options;
}

void check(const Entry& entry) {
  require_identifier(entry);
  if (!entry.parameters.has("num_bins")) throw UsageError("'num_bins' is required");
  bin_count(entry.parameters, "num_bins", 0);
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  const auto origin = std::make_shared<Stream>(input);
  origin->split.reset();
  const Strings keys = entry.parameters.all("key");
  const size_t bins = entry.parameters.count("num_bins", 1);
  Step sample = planner.step(entry, "rp-pivot", input, "jsonl");
  const std::vector<Unit> units = planner.units(entry, input);
  // Finer pivots of the parts make even bins of the whole.
  sample.task.options.add_all(
      pivot_options(keys, units.size() > 1 ? std::min(16 * bins, kMostBins) : bins));
  Stream pivots = input.replaced_by(planner.add_jobs(entry, sample, input, units), kJsonLines);
  pivots.made_json = true;
  pivots.origin = origin;
  pivots.pivot_keys = keys;
  pivots.bins = bins;
  const Entry* next = planner.pipeline().next(entry);
  const bool merged_next = next != nullptr && next->kind == &kCombine;
  return merged_next || pivots.slices.size() == 1 ? pivots
                                                  : merge_pivots(planner, entry, std::move(pivots));
}

}  // namespace

Stream merge_pivots(Planner& planner, const Entry& entry, Stream pivots) {
  Step merge = planner.step(entry, "rp-pivot", Stream(), "jsonl");
  merge.task.options = pivot_options(pivots.pivot_keys, pivots.bins);
  merge.task.options.add("merge");
  merge.reads_records = false;
  pivots.slices = {add_final_job(planner, entry, merge, Stream(), pivots.slices)};
  pivots.slices[0].format = &kJsonLines;
  return pivots;
}

Stream back_to_data(Planner& planner, const Entry& entry, Stream pivots) {
  if (!pivots.origin)
    throw UsageError("'ranges' needs pivots as its input, from a pivot_file entry");
  if (pivots.slices.size() != 1) pivots = merge_pivots(planner, entry, std::move(pivots));
  Stream data = *pivots.origin;
  data.pivots = pivots.slices[0];
  data.pivot_keys = pivots.pivot_keys;
  data.bins = pivots.bins;
  return planner.with_reading(entry, std::move(data));
}

const EntryKind kPivot = {
    .name = "pivot_file",
    .alias = "pivot",
    .reach = Reach::kAll,
    .parameters = keyed_by("identifier", {{"num_bins", ParameterType::kCount}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
