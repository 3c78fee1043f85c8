// What the entries of a long-form sort share.
#pragma once

#include "plan/planner.h"

namespace rp {

// Merges a stream of pivot files into one.
Stream merge_pivots(Planner& planner, const Entry& entry, Stream pivots);

// The data that a stream of pivots came from, with the pivots handed on.
Stream back_to_data(Planner& planner, const Entry& entry, Stream pivots);

}  // namespace rp
