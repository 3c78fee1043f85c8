// Turning the jobs of a plan that the bucket lacks into a run.
#pragma once

#include "cloud/lambda/deployment.h"
#include "cloud/lambda/order.h"
#include "cloud/mirror/local.h"

namespace rp::cloud {

struct Dispatch {
  Graph graph;
  Buffer orders;
  std::vector<size_t> jobs;  // For each node of the graph, its index in the plan.
};

Dispatch dispatch(const Workspace& workspace, const Plan& plan, const LocalSources& sources,
                  const Index& index, const Deployment& deployment);

// Its key in Index::jobs.
inline std::string identity_of(const Job& job) {
  return StageKey{RunName::of(job), "", cat(job.number, ".done")}.identity();
}

}  // namespace rp::cloud
