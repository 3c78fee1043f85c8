// What a pipeline file asks of Lambda.
#pragma once

#include "cloud/lambda/deployment.h"
#include "cloud/lambda/package.h"
#include "plan/pipeline.h"

namespace rp::cloud {

// The name of the function that runs an entry's jobs.
inline const std::string& function_of(const Entry& entry) {
  return entry.function.empty() ? entry.name : entry.function;
}

// The applications, and the programs that they name in `depends`.
Strings programs_of(const Pipeline& pipeline);

// Throws a UsageError if an entry asks for more than Lambda has.
Deployment deployment_of(const Pipeline& pipeline, const Location& place, const Package& package);

}  // namespace rp::cloud
