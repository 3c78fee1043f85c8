// The version of the way in which a job reads its inputs, which is part of its fingerprint.
#pragma once

#include "plan/stream.h"

namespace rp {

// Up to kReaderVersion. It is the last version that changed what such a job writes, so a change to
// one format spares the stage files that were made from the others.
uint64_t reading_version(const Options& job, const Stream& stream, const Slices& inputs);

}  // namespace rp
