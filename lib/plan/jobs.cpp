// Adding jobs to a plan, each under a fingerprint of everything that makes its output.
#include <algorithm>

#include "base/binary.h"
#include "plan/packing.h"
#include "plan/planner.h"
#include "plan/reading_version.h"

namespace rp {
namespace {

constexpr size_t kMostJobs = 2'000'000;

// What the outputs of a job have in common with its inputs.
Slice descendant_of(const Unit& unit) {
  Slice slice;
  if (unit.empty()) return slice;
  slice = {.bin = unit[0].bin, .source = unit[0].source, .binding = unit[0].binding};
  for (const Slice& input : unit) {
    slice.weight += input.weight;
    slice.first_seen = std::max(slice.first_seen, input.first_seen);
    if (input.source != slice.source) slice.source = "";
    if (input.binding != slice.binding) slice.binding = nullptr;
    if (input.bin != slice.bin) slice.bin = 1;
  }
  return slice;
}

std::vector<OutputName> name_outputs(const Step& step, const Slice& place) {
  std::vector<OutputName> names;
  for (size_t bin = 1; bin <= step.bins; ++bin) {
    names.push_back({bin, place.number, place.number == place.count, step.extension});
  }
  for (size_t file = 1; file <= step.files; ++file) {
    names.push_back({place.bin, file, file == step.files, step.extension});
  }
  if (names.empty())
    names.push_back({place.bin, place.number, place.number == place.count, step.extension});
  return names;
}

}  // namespace

void check_job_count(uint64_t count) {
  if (count > kMostJobs) throw UsageError("that would make more than ", kMostJobs, " jobs");
}

Step Planner::step(const Entry& entry, std::string_view program, const Stream& stream,
                   std::string_view extension) const {
  Step step{.task = {.program = std::string(program), .options = stream.reading},
            .extension = cat(extension, entry.parameters.has("compress") ? ".zst" : "")};
  step.task.memory_size = entry.parameters.count("memory_size", 0);
  return step;
}

std::vector<Digest> Planner::meaning(const Entry& entry, const Step& step,
                                     uint64_t reader_version) const {
  const Task& task = step.task;
  std::vector<Digest> parts = {digest_of(reader_version, entry.kind->version, task.program,
                                         task.options.arguments(), step.extension, step.bins)};
  for (const auto& [stage, salt] : request_.salts) {
    if (stage <= entry.number) parts.push_back(salt);
  }
  for (const SideInput& side : task.sides)
    parts.push_back(digest_of(side.option, side.prefix, side.slice.fingerprint()));
  for (const Resource& resource : task.resources) parts.push_back(resource.content);
  return parts;
}

Slices Planner::add_job(const Entry& entry, const Step& step, const Stream& stream,
                        const Unit& unit, const Slice* place) {
  const bool sees_names = step.task.sees_names || mentions_file(step.task.options);
  const bool continues = place == nullptr && unit.size() == 1 && step.files == 0;
  Slice output = descendant_of(unit);
  std::vector<Digest> parts =
      meaning(entry, step, reading_version(step.task.options, stream, unit));
  if (place != nullptr) {
    parts.push_back(place->family);
    output.number = place->number;
    output.count = place->count;
    output.bin = place->bin;
  } else {
    for (const Slice& slice : unit) {
      parts.push_back(digest_of(slice.family, continues ? 0 : slice.number, slice.bin,
                                stream.format_of(slice).name, sees_names ? slice.source : ""));
    }
    if (continues) output.number = unit[0].number;
    if (continues) output.count = unit[0].count;
  }

  Job job{.stage = entry.number,
          .nonce = digest_of(parts),
          .timestamp = output.first_seen,
          .number = output.number};
  if (request_.skipped.contains(job.id())) return {};
  const auto [known, added] = job_ids_.emplace(job.id(), plan_.jobs.size());
  output.job = known->second;
  if (added) {
    check_job_count(plan_.jobs.size() + 1);
    job.task = step.task;
    job.task.sees_names = sees_names;
    job.inputs = unit;
    job.outputs = name_outputs(step, output);
    job.needs = stream.after;
    for (const SideInput& side : step.task.sides) job.needs.push_back(side.slice.job);
    for (const Slice& slice : unit) {
      if (slice.input == nullptr) job.needs.push_back(slice.job);
    }
    std::ranges::sort(job.needs);
    job.needs.erase(std::unique(job.needs.begin(), job.needs.end()), job.needs.end());
    plan_.jobs.push_back(std::move(job));
  }
  if (step.reads_records) plan_.readings.push_back({output.job, unit});

  const Job& planned = plan_.jobs[output.job];
  Slices outputs(planned.outputs.size(), output);
  for (size_t i = 0; i < outputs.size(); ++i) {
    const OutputName& name = planned.outputs[i];
    outputs[i].output = i;
    outputs[i].family = digest_of(planned.stage, planned.nonce, name.bin);
    outputs[i].bin = name.bin;
    outputs[i].number = name.file;
    outputs[i].count = step.files > 0 ? step.files : output.count;
    outputs[i].weight /= outputs.size();
  }
  return outputs;
}

Slices Planner::add_jobs(const Entry& entry, const Step& step, const Stream& stream,
                         const std::vector<Unit>& units) {
  Slices outputs;
  for (const Unit& unit : units)
    std::ranges::move(add_job(entry, step, stream, unit), std::back_inserter(outputs));
  std::ranges::stable_sort(outputs, {}, &Slice::bin);
  return outputs;
}

Slices Planner::merge_down(const Entry& entry, const Step& merge, Slices slices, size_t fan_in) {
  while (slices.size() > fan_in) {
    std::vector<Packable> members;
    for (const Slice& slice : slices) members.push_back({slice.fingerprint().low, 1});
    Slices merged;
    auto begin = slices.begin();
    for (const size_t end : group_ends(members, kFanIn)) {
      const Unit group(begin, slices.begin() + end);
      merged.push_back(group.size() == 1 ? group[0] : add_job(entry, merge, Stream(), group).at(0));
      begin = slices.begin() + end;
    }
    slices = std::move(merged);
  }
  return slices;
}

}  // namespace rp
