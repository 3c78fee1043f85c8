// An application's output format may be only a guess, which must never garble a result.
#pragma once

#include "plan/pipeline.h"
#include "plan/stage_directory.h"

namespace rp {

// Throws Error if outputs that are taken for tables, and are read together, do not bear that out.
void check_guessed_tables(const Pipeline& pipeline, const Plan& plan, StageDirectory& stages);

// What to add to an error in reading these slices: "" unless their format is a guess.
std::string advice_on_guess(const Plan& plan, const Slices& slices);

}  // namespace rp
