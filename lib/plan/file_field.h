// Following the field `_file` through a pipeline, to refuse it where it has lost its meaning.
#pragma once

#include "plan/stream.h"

namespace rp {

class Planner;

// Plans an entry with `planner`, and notes in its stream what has become of `_file`. Throws a
// UsageError if the entry asks for the inputs' names after their records have been merged.
Stream plan_with_file_field(Planner& planner, const Entry& entry, Stream input);

}  // namespace rp
