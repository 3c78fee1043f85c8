#include <algorithm>

#include "base/binary.h"
#include "format/formats.h"
#include "plan/kinds/keyed.h"
#include "plan/kinds/pivots.h"
#include "plan/kinds/reduce.h"
#include "plan/kinds/sorting.h"

namespace rp {
namespace {

void check(const Entry& entry) {
  if (entry.parameters.has("sort") && entry.reading.text("format") != "pivot")
    require_identifier(entry);
  entry.parameters.count("batch_size", 1, 1);
}

// Makes one file of a group of files, at `place` in a run directory.
Slice combine(Planner& planner, const Entry& entry, Stream group, const Slice& place) {
  const std::string_view extension = extension_of(group.record_format());
  Step last = planner.step(entry, "rp-combine", group, extension);
  if (!entry.parameters.has("sort"))
    return planner.add_job(entry, last, group, group.slices, &place).at(0);

  if (group.sorted_by != entry.parameters.all("key") || group.has_pending_work()) {
    const Slices runs = sort_into_runs(planner, entry, group, planner.units(entry, group), last);
    return planner.add_job(entry, last, Stream(), runs, &place).at(0);
  }
  last.task.options.add("sort");
  last.task.options.add_all(pick(entry, {"key"}));
  last.reads_records = false;
  return planner
      .add_job(entry, last, group,
               planner.merge_down(entry, last, group.slices, 8 * Planner::kFanIn), &place)
      .at(0);
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  if (input.origin) return merge_pivots(planner, entry, std::move(input));
  if (entry.reading.text("format") == "pivot")
    throw UsageError("format 'pivot' needs a pivot_file entry before it");
  const size_t batch_size = entry.parameters.count("batch_size", SIZE_MAX);
  if (!entry.parameters.has("batch_size")) input.split.reset();  // Joining would only undo it.
  planner.apply_split(input);
  input.chunk_size = 0;

  // One run directory holds all that it makes. That stands for the whole input, names included.
  Slice place{.family = digest_of(input.reading.arguments(), batch_size)};
  std::vector<Slices> groups;
  const bool sees_names = mentions_file(input.reading) || mentions_file(entry.parameters);
  for (const Slice& slice : input.slices) {
    if (groups.empty() || groups.back().back().bin != slice.bin ||
        groups.back().size() == batch_size)
      groups.emplace_back();
    groups.back().push_back(slice);
    place.family = digest_of(place.family, slice.fingerprint(), slice.bin,
                             input.format_of(slice).name, sees_names ? slice.source : "");
  }
  if (groups.empty()) groups.emplace_back();
  place.count = groups.size();

  // Batches stay in their bins for a combine that follows, which finishes each bin.
  const Entry* next = planner.pipeline().next(entry);
  const bool keeps_bins =
      entry.parameters.has("batch_size") && next != nullptr && next->kind == &kCombine;
  Slices files;
  Stream group = input;
  for (Slices& slices : groups) {
    place.number = files.size() + 1;
    const size_t bin = slices.empty() ? 1 : slices[0].bin;
    group.slices = std::move(slices);
    files.push_back(combine(planner, entry, group, place));
    if (keeps_bins) files.back().bin = bin;
  }
  Stream combined = input.rewritten_as(std::move(files));
  if (entry.parameters.has("sort") && !sees_names) combined.sorted_by = entry.parameters.all("key");
  return combined;
}

}  // namespace

const EntryKind kCombine = {
    .name = "combine_files",
    .alias = "combine",
    .reach = Reach::kAll,
    .parameters = keyed_by("identifier", {{"sort", ParameterType::kFlag},
                                          {"batch_size", ParameterType::kCount},
                                          {"num_bins", ParameterType::kCount}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
