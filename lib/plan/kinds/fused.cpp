// Entries that run no job of their own: they only change how the next one reads.
#include "plan/planner.h"

namespace rp {
namespace {

Stream plan_parse(Planner& /*planner*/, const Entry& /*entry*/, Stream input) {
  if (!input.made_json) input.reading.set("parse");
  return input;
}

void check_grep(const Entry& entry) {
  if (!entry.reading.has("where"))
    throw UsageError("'where' is required: the expression that records must pass");
}

Stream pass_on(Planner& /*planner*/, const Entry& /*entry*/, Stream input) { return input; }

}  // namespace

const EntryKind kParse = {.name = "parse", .plan = plan_parse};
const EntryKind kGrep = {.name = "grep", .check = check_grep, .plan = pass_on};

}  // namespace rp
