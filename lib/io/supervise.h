// Running a program while collecting what it prints.
#pragma once

#include "io/output.h"
#include "io/process.h"

namespace rp {

// Returns when the program has ended, or has been killed after `timeout` seconds. Throws Error if a
// deferred signal arrives.
Exit supervise(Launch launch, Sink& output, Sink& errors, std::optional<double> timeout);

}  // namespace rp
