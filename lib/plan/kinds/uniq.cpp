#include "plan/kinds/keyed.h"
#include "plan/kinds/reduce.h"

namespace rp {
namespace {

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  return plan_repeatable(planner, entry, "rp-uniq", std::move(input), pick(entry, {"key", "last"}));
}

}  // namespace

const EntryKind kUniq = {
    .name = "uniq",
    .reach = Reach::kAll,
    .parameters = keyed_by("key", {{"last", ParameterType::kFlag}}),
    .check = require_identifier,
    .plan = plan,
};

}  // namespace rp
