#include "base/binary.h"
#include "format/formats.h"
#include "ops/pivot.h"
#include "plan/kinds/keyed.h"
#include "plan/kinds/pivots.h"
#include "plan/kinds/reduce.h"
#include "plan/kinds/sorting.h"

namespace rp {
namespace {

constexpr size_t kMostRuns = 512;  // For one merge: each is an open file.

Step sort_step(Planner& planner, const Entry& entry, const Stream& stream,
               std::string_view extension) {
  Step step = planner.step(entry, "rp-sort", stream, extension);
  step.task.options.add_all(pick(entry, {"key"}));
  return step;
}

void check(const Entry& entry) {
  require_identifier(entry);
  bin_count(entry.parameters, "num_bins", 1);
}

Slices cut_by_pivots(Planner& planner, const Entry& entry, Stream& input, const Slice& pivots) {
  if (input.pivot_keys != entry.parameters.all("key")) {
    throw UsageError("it sorts by '", join(entry.parameters.all("key"), ","),
                     "', but its pivots are for '", join(input.pivot_keys, ","), "'");
  }
  Step cut = sort_step(planner, entry, input, extension_of(input.record_format()));
  cut.task.sides.push_back({"pivots", "", pivots});
  cut.bins = input.bins;
  return planner.add_jobs(entry, cut, input, planner.units(entry, input, true));
}

// Each bin's job merges its own range of keys from all runs, so files grow with the data only.
Slices sort_globally(Planner& planner, const Entry& entry, Stream& input) {
  const std::vector<Unit> units = planner.units(entry, input);
  // One merge is as fast as its file can be written, and several would then have to be joined.
  const size_t bins = entry.parameters.count("num_bins", 1);
  if (units.size() <= 1 && bins == 1) {
    const Step whole = sort_step(planner, entry, input, extension_of(input.record_format()));
    return {add_final_job(planner, entry, whole, input, units.empty() ? Unit() : units[0])};
  }
  Step merge;
  const Slices runs = sort_into_runs(planner, entry, input, units, merge);
  Slices sorted;
  for (size_t bin = 1; bin <= bins; ++bin) {
    merge.task.options.set("bin", cat(bin, '/', bins));
    Slice& file = sorted.emplace_back(add_final_job(planner, entry, merge, Stream(), runs, bin));
    file.weight /= bins;
  }
  return sorted;
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  if (input.origin) input = back_to_data(planner, entry, std::move(input));
  const auto pivots = std::exchange(input.pivots, std::nullopt);
  Slices files =
      pivots ? cut_by_pivots(planner, entry, input, *pivots) : sort_globally(planner, entry, input);
  Stream sorted = input.rewritten_as(std::move(files));
  if (!mentions_file(entry.parameters)) sorted.sorted_by = entry.parameters.all("key");
  return sorted;
}

}  // namespace

Slices sort_into_runs(Planner& planner, const Entry& entry, const Stream& input,
                      const std::vector<Unit>& units, Step& merge) {
  const Format& format = input.record_format();
  Step first = sort_step(planner, entry, input, "");
  first.extension = "part";  // Never compressed: a merge reads just its own range of it.
  first.task.options.add("partial");
  Stream written = input.rewritten_as({});
  if (&format != &kRegexLines) written.reading.set("format", format.name);
  merge = sort_step(planner, entry, written, extension_of(format));
  merge.task.options.add("merge");
  merge.reads_records = false;
  Step middle = merge;
  middle.extension = first.extension;
  middle.task.options.add("partial");
  return planner.merge_down(entry, middle, planner.add_jobs(entry, first, input, units), kMostRuns);
}

const EntryKind kSort = {
    .name = "sort",
    .reach = Reach::kAll,
    .parameters = keyed_by("identifier", {{"num_bins", ParameterType::kCount}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
