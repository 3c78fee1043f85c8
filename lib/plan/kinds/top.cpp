#include "ops/top.h"

#include "plan/kinds/keyed.h"
#include "plan/kinds/reduce.h"

namespace rp {
namespace {

void check(const Entry& entry) {
  require_identifier(entry);
  FieldSet fields;
  top_ranking(entry.parameters, fields);
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  return plan_repeatable(planner, entry, "rp-top", std::move(input),
                         pick(entry, {"key", "number", "by", "lowest"}));
}

}  // namespace

const EntryKind kTop = {
    .name = "top",
    .reach = Reach::kAll,
    .parameters = keyed_by("identifier", {{"number", ParameterType::kCount},
                                          {"by", ParameterType::kTexts},
                                          {"lowest", ParameterType::kFlag}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
