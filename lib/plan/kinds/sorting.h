// The global sort, which a sort entry and a sorting combine share.
#pragma once

#include "plan/planner.h"

namespace rp {

// Sorts each unit into a run. Returns the runs, and sets `merge` to the step that merges them.
Slices sort_into_runs(Planner& planner, const Entry& entry, const Stream& input,
                      const std::vector<Unit>& units, Step& merge);

}  // namespace rp
