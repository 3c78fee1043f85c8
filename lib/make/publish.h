// Turning the last stage's files into the user's results.
#pragma once

#include "make/workspace.h"
#include "plan/survey.h"

namespace rp {

// Throws a UsageError if the records cannot be written in the format that the result's name asks
// for.
void check_publishable(const Result& result);

// The results that are absent, edited or made from other stage files.
std::vector<const Result*> outdated_results(Workspace& workspace, const Plan& plan);

// Writes those, each whole or not at all, and notes them in the view. Throws InputChanged if a
// stage file no longer matches its record in `done`.
void publish(Workspace& workspace, const Plan& plan, const Survey& done);

// Writes a result's records to `out`, in the format that the result's name asks for.
void write_result(Workspace& workspace, const Plan& plan, const Result& result, Sink& out);

}  // namespace rp
