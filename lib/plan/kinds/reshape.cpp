// Entries that make JSON lines of each record on its own.
#include "base/utf8.h"
#include "ops/join.h"
#include "ops/xform.h"
#include "plan/planner.h"

namespace rp {
namespace {

using enum ParameterType;

Stream rewrite(Planner& planner, const Entry& entry, const Step& step, Stream& input) {
  Slices files = planner.add_jobs(entry, step, input, planner.units(entry, input));
  input.reading.set("parse");
  return input.rewritten_as(std::move(files));
}

Stream plan_xform(Planner& planner, const Entry& entry, Stream input) {
  Step step = planner.step(entry, "rp-xform", input, "jsonl");
  step.task.options.add_all(pick(entry, {"set", "rename", "fields", "drop"}));
  return rewrite(planner, entry, step, input);
}

Stream plan_join(Planner& planner, const Entry& entry, Stream input) {
  const std::string path = entry.parameters.text("with");
  if (!stamp_of(path))
    throw UsageError("'with' must name a file, and ", printable(path), " is none");
  Step step = planner.step(entry, "rp-join", input, "jsonl");
  step.task.options.add("with", path == "-" ? "./-" : path);
  step.task.options.add_all(pick(entry, {"with-format", "key", "as-text", "left", "anti"}));
  step.task.resources.push_back(planner.resource(path));
  return rewrite(planner, entry, step, input);
}

}  // namespace

const EntryKind kXform = {
    .name = "xform",
    .parameters = {{"set", kTexts}, {"rename", kTexts}, {"fields", kTexts}, {"drop", kTexts}},
    .check = [](const Entry& entry) { check_xform(entry.parameters); },
    .plan = plan_xform,
};

const EntryKind kJoin = {
    .name = "join",
    .parameters = {{"with", kText},
                   {"with_format", kText, "with-format"},
                   {"key", kTexts},
                   {"identifier", kTexts, "key"},
                   {"as_text", kFlag, "as-text"},
                   {"left", kFlag},
                   {"anti", kFlag}},
    .check = [](const Entry& entry) { check_join(entry.parameters); },
    .plan = plan_join,
};

}  // namespace rp
