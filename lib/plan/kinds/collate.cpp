#include "format/formats.h"
#include "ops/grouping.h"
#include "plan/kinds/keyed.h"
#include "plan/kinds/reduce.h"

namespace rp {
namespace {

void check(const Entry& entry) {
  FieldSet fields;
  const Grouping checked(entry.parameters, fields);
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  const Reduction steps =
      partial_reduction(planner, entry, "rp-collate", input, pick(entry, {"key", "aggregate"}));
  Stream groups = input.replaced_by({reduce(planner, entry, steps, input)}, kJsonLines);
  groups.made_json = true;
  return groups;
}

}  // namespace

const EntryKind kCollate = {
    .name = "collate",
    .reach = Reach::kAll,
    .parameters = keyed_by("key", {{"aggregate", ParameterType::kTexts}}),
    .check = check,
    .plan = plan,
};

}  // namespace rp
