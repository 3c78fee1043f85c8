#include "plan/survey.h"

#include <algorithm>

namespace rp {
namespace {

bool outputs_are_intact(JobRecord& record, const JobFiles& files, bool restamp) {
  bool moved = false;
  for (Written& output : record.outputs) {
    const Stamp before = output.stamp;
    if (!is_intact(output)) return false;
    moved = moved || output.stamp != before;
  }
  if (moved && restamp) record.save(files);
  return true;
}

bool describes(const JobRecord& record, const Job& job, StageDirectory& stages) {
  if (record.outputs.size() != job.outputs.size()) return false;
  for (size_t i = 0; i < job.outputs.size(); ++i) {
    if (record.outputs[i].path != stages.path_of(job, i)) return false;
  }
  return record.tally.counts.set_aside == 0 || stamp_of(stages.files_of(job).rejects());
}

}  // namespace

bool is_intact(Written& file) {
  const auto stamp = stamp_of(file.path);
  if (stamp == file.stamp) return true;
  if (!stamp || stamp->size != file.stamp.size || digest_file(file.path) != file.digest)
    return false;
  file.stamp = *stamp;
  return true;
}

Survey survey(const Plan& plan, StageDirectory& stages, bool restamp) {
  Survey survey;
  survey.records.resize(plan.jobs.size());
  std::vector<bool> needed(plan.jobs.size());
  for (const Result& result : plan.results) {
    for (const Slice& slice : result.slices) needed[slice.job] = true;
  }
  for (size_t index = plan.jobs.size(); index-- > 0;) {
    const Job& job = plan.jobs[index];
    const JobFiles files = stages.files_of(job);
    std::optional<JobRecord> record = JobRecord::load(files);
    if (record && describes(*record, job, stages) &&
        (!needed[index] || outputs_are_intact(*record, files, restamp))) {
      survey.records[index] = std::move(record);
      continue;
    }
    survey.missing.push_back(index);
    for (const size_t need : job.needs) needed[need] = true;
  }
  std::ranges::reverse(survey.missing);
  return survey;
}

}  // namespace rp
