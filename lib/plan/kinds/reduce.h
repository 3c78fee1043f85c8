// The shape that collate, top, match and pivot share: a job for each unit, then a tree of merges.
#pragma once

#include "plan/planner.h"

namespace rp {

// Throws unless the entry has a well-formed 'identifier'.
void require_identifier(const Entry& entry);

// Adds a job that writes the only file of a run directory, whatever family its input is from.
Slice add_final_job(Planner& planner, const Entry& entry, const Step& step, const Stream& stream,
                    Unit unit, size_t bin = 1);

struct Reduction {
  Step whole;             // From records to the result, when there is only one small unit.
  Step first;             // From records to a partial result.
  Step merge;             // From partial results to another.
  Step last;              // From partial results to the result.
  bool rewrites = false;  // Partial results are records in their own format.
};

// For a command with --partial and --merge that writes JSON lines.
Reduction partial_reduction(Planner& planner, const Entry& entry, std::string_view program,
                            const Stream& input, const Options& options);

// For a command whose output can be given to it again, such as rp-top.
Stream plan_repeatable(Planner& planner, const Entry& entry, std::string_view program, Stream input,
                       const Options& options);

// Returns the one file of the result.
Slice reduce(Planner& planner, const Entry& entry, const Reduction& reduction, Stream& input);

}  // namespace rp
