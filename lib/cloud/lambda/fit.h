// Finding, before anything starts, the jobs that a function has no room for.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// Throws a UsageError for the first such job among `jobs`. What an application or a filter will
// write is not known, and counts as nothing.
void check_fit(const Pipeline& pipeline, const Plan& plan, const LocalSources& sources,
               const std::vector<size_t>& jobs);

}  // namespace rp::cloud
