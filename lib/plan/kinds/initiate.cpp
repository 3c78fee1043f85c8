#include "plan/planner.h"

namespace rp {
namespace {

void check(const Entry& entry) {
  if (entry.parameters.count("input_key_prefix", 0) >= entry.number) {
    throw UsageError(
        "'input_key_prefix' must be the number of an earlier stage, or 0 for the inputs");
  }
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  Stream earlier = planner.with_reading(
      entry, planner.stream_of_stage(entry.parameters.count("input_key_prefix", 0)));
  earlier.after.insert(earlier.after.end(), input.after.begin(), input.after.end());
  for (const Slice& slice : input.slices) {
    if (slice.input == nullptr) earlier.after.push_back(slice.job);
  }
  if (!input.choices.empty()) earlier.choices = std::move(input.choices);
  return earlier;
}

}  // namespace

const EntryKind kInitiate = {
    .name = "initiate",
    .parameters = {{"input_key_prefix", ParameterType::kCount}},
    .check = check,
    .plan = plan,
};

}  // namespace rp
