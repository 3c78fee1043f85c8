// How far a run has come. It goes by the jobs' own files, so jobs may run on any host.
#pragma once

#include <deque>

#include "make/workspace.h"

namespace rp {

class Progress {
 public:
  // `jobs` are those that run, in the order of the plan. Times count from the run's start.
  Progress(Workspace& workspace, const Plan& plan, const std::vector<size_t>& jobs);

  // Looks for jobs that have ended. It opens a few hundred files more than it finds, at most.
  void update(int64_t now);

  size_t jobs() const { return jobs_; }
  size_t ended() const { return jobs_ - pending_.size(); }
  // Of the work, from 0 to 1.
  double share() const { return samples_.back().work / total_work_; }
  // The stage of the first job that has not ended.
  size_t stage() const { return stage_; }
  // At the pace of the later half of the run so far. Nothing while that says too little.
  std::optional<int64_t> time_left(int64_t now) const;

 private:
  struct Sample {
    int64_t time = 0;
    double work = 0;  // Done by then.
  };
  bool has_ended(const Job& job);

  StageDirectory& stages_;
  const Plan& plan_;
  size_t jobs_;
  std::vector<size_t> pending_;
  std::vector<double> work_;  // By job; 0 unless it is pending.
  double total_work_ = 0;
  size_t stage_ = 1;
  size_t cursor_ = 0;  // The job from which the next update looks beyond the first few.
  std::deque<Sample> samples_ = {Sample()};
};

}  // namespace rp
