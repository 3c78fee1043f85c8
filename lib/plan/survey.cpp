#include "plan/survey.h"

#include <algorithm>

#include "base/utf8.h"
#include "io/temporary.h"

namespace rp {
namespace {

bool describes(const JobRecord& record, const Job& job, StageDirectory& stages) {
  if (record.outputs.size() != job.outputs.size()) return false;
  for (size_t i = 0; i < job.outputs.size(); ++i) {
    if (record.outputs[i].path != stages.path_of(job, i)) return false;
  }
  return record.tally.counts.set_aside == 0 || stamp_of(stages.files_of(job).rejects());
}

// Compares stage files with their records, each at most once.
class Inspector {
 public:
  Inspector(const Plan& plan, Survey& state) : plan_(plan), records_(state.records) {}

  bool outputs_are_intact(size_t job) {
    for (size_t output = 0; output < plan_.jobs[job].outputs.size(); ++output) {
      if (is_damaged(job, output)) return false;
    }
    return true;
  }

  // A file that the job reads, and that was damaged by `time`, in microseconds since 1970.
  const Written* damaged_input(size_t job, int64_t time) {
    const Written* found = nullptr;
    for_each_input(job, [&](const Slice& slice, const Written& file) {
      const auto stamp = stamp_of(file.path);
      if (stamp && stamp != file.stamp && stamp->changed / 1000 <= time &&
          is_damaged(slice.job, slice.output)) {
        found = &file;
      }
    });
    return found;
  }

  // From now on, the files that the job reads are judged by their contents.
  void distrust_inputs(size_t job) {
    for_each_input(job, [](const Slice& /*slice*/, Written& file) { file.stamp.changed = 0; });
  }

  void remove_damaged_files(StageDirectory& stages) const {
    for (const auto& [job, output] : damaged_) remove_file(stages.path_of(plan_.jobs[job], output));
  }

  // Saves the stamps that have moved on files that are intact.
  void restamp(StageDirectory& stages) const {
    Strings saved;
    for (const size_t job : moved_) {
      const JobFiles files = stages.files_of(plan_.jobs[job]);
      if (const auto& record = records_[job]) record->save(files);
      saved.push_back(files.record());
    }
    remove_temporaries(saved);
  }

 private:
  // Visits the stage files that the job reads, and that have a record.
  template <class Visit>
  void for_each_input(size_t job, const Visit& visit) {
    const auto look_at = [&](const Slice& slice) {
      if (slice.input != nullptr) return;
      if (auto& record = records_[slice.job]) visit(slice, record->outputs.at(slice.output));
    };
    for (const Slice& slice : plan_.jobs[job].inputs) look_at(slice);
    for (const SideInput& side : plan_.jobs[job].task.sides) look_at(side.slice);
  }

  bool is_damaged(size_t job, size_t output) {
    auto& record = records_[job];
    if (!record || damaged_.contains({job, output})) return true;
    Written& file = record->outputs.at(output);
    const Stamp before = file.stamp;
    const bool intact = is_intact(file);
    if (!intact) damaged_.insert({job, output});
    if (file.stamp != before) moved_.insert(job);
    return !intact;
  }

  const Plan& plan_;
  std::vector<std::optional<JobRecord>>& records_;
  std::set<std::pair<size_t, size_t>> damaged_;
  std::set<size_t> moved_;
};

void add_later_jobs(const Plan& plan, std::set<size_t>& jobs) {
  if (jobs.empty()) return;
  for (size_t job = *jobs.begin(); job < plan.jobs.size(); ++job) {
    if (std::ranges::any_of(plan.jobs[job].needs, [&](size_t need) { return jobs.contains(need); }))
      jobs.insert(job);
  }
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
  Inspector inspector(plan, survey);
  std::set<size_t> spoiled;
  survey.records.resize(plan.jobs.size());
  for (size_t index = 0; index < plan.jobs.size(); ++index) {
    auto record = JobRecord::load(stages.files_of(plan.jobs[index]));
    if (!record || !describes(*record, plan.jobs[index], stages)) continue;
    if (inspector.damaged_input(index, record->started + record->elapsed) != nullptr)
      spoiled.insert(index);
    survey.records[index] = std::move(record);
  }
  add_later_jobs(plan, spoiled);
  if (restamp) discard_jobs(plan, stages, spoiled);
  for (const size_t index : spoiled) survey.records[index].reset();

  std::vector<bool> needed(plan.jobs.size());
  for (const Result& result : plan.results) {
    for (const Slice& slice : result.slices) needed[slice.job] = true;
  }
  for (size_t index = plan.jobs.size(); index-- > 0;) {
    if (survey.records[index] && (!needed[index] || inspector.outputs_are_intact(index))) continue;
    survey.records[index].reset();
    survey.missing.push_back(index);
    for (const size_t need : plan.jobs[index].needs) needed[need] = true;
  }
  std::ranges::reverse(survey.missing);
  if (restamp) inspector.restamp(stages);
  return survey;
}

void discard_spoiled_jobs(const Plan& plan, StageDirectory& stages, Survey& state) {
  Inspector inspector(plan, state);
  std::set<size_t> spoiled;
  std::string path;
  // A job may have failed on damage that the disk itself did, which moves no stamp.
  for (const size_t job : state.missing) {
    if (!state.records[job] && stamp_of(stages.files_of(plan.jobs[job]).failure()))
      inspector.distrust_inputs(job);
  }
  for (const size_t job : state.missing) {
    if (const Written* file = inspector.damaged_input(job, INT64_MAX)) {
      spoiled.insert(job);
      path = file->path;
    }
  }
  if (spoiled.empty()) return;
  discard_jobs(plan, stages, spoiled);
  inspector.remove_damaged_files(stages);
  throw InputChanged(printable(path));
}

// The last goes first, so that after a kill the rest is still found to be spoiled.
void discard_jobs(const Plan& plan, StageDirectory& stages, std::set<size_t> jobs) {
  add_later_jobs(plan, jobs);
  for (auto job = jobs.rbegin(); job != jobs.rend(); ++job)
    remove_file(stages.files_of(plan.jobs[*job]).record());
}

}  // namespace rp
