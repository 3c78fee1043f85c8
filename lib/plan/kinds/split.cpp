#include "ops/split.h"

#include "plan/kinds/keyed.h"
#include "plan/kinds/pivots.h"

namespace rp {
namespace {

void check(const Entry& entry) { entry.parameters.count("parts", 1, 1); }

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  if (entry.parameters.has("ranges")) input = back_to_data(planner, entry, std::move(input));
  if (input.split) planner.apply_split(input);  // That of an earlier entry.
  const uint64_t parts = entry.parameters.count("parts", 0);
  input.split = {entry.number,
                 {parts > 0 ? 0 : entry.parameters.count("chunk_size", kDefaultChunkSize), parts}};
  input.chunk_size = 0;
  return input;
}

}  // namespace

const EntryKind kSplit = {
    .name = "split_file",
    .alias = "split",
    .parameters = keyed_by("identifier", {{"parts", ParameterType::kCount},
                                          {"ranges", ParameterType::kFlag},
                                          {"num_bins", ParameterType::kCount}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
