#include "cloud/lambda/fit.h"

#include <algorithm>

#include "cloud/lambda/limits.h"

namespace rp::cloud {
namespace {

constexpr uint64_t kReserve = 64 * kMiB;

bool keeps_every_byte(const Task& task) {
  return (task.program == "rp-sort" || task.program == "rp-combine" ||
          task.program == "rp-split") &&
         !task.options.has("where");
}

}  // namespace

void check_fit(const Pipeline& pipeline, const Plan& plan, const LocalSources& sources,
               const std::vector<size_t>& jobs) {
  std::vector<uint64_t> read(plan.jobs.size());
  std::vector<uint64_t> written(plan.jobs.size());
  for (size_t index = 0; index < plan.jobs.size(); ++index) {
    const Job& job = plan.jobs[index];
    for (const Slice& slice : job.inputs) {
      read[index] += slice.input == nullptr
                         ? written[slice.job] / plan.jobs[slice.job].outputs.size()
                     : slice.range ? slice.range->length
                                   : slice.input->stamp.size;
    }
    if (keeps_every_byte(job.task)) written[index] = read[index];
  }
  std::map<std::string, uint64_t> resource_sizes;
  for (const size_t index : jobs) {
    const Job& job = plan.jobs[index];
    uint64_t bytes = read[index] + written[index];
    for (const Resource& resource : job.task.resources) {
      const auto [size, added] = resource_sizes.try_emplace(resource.path);
      if (added) {
        for (const auto& [name, source] : sources_below(sources, resource.path))
          size->second += source.size;
      }
      bytes += size->second;
    }
    if (bytes + kReserve <= kScratchSpace) continue;
    throw UsageError(pipeline.entries[job.stage - 1].place, ": a job needs ", describe_size(bytes),
                     " of scratch space, and Lambda has ", describe_size(kScratchSpace - kReserve),
                     "; use smaller files, a smaller 'chunk_size' or more bins");
  }
}

}  // namespace rp::cloud
