// Entries that make JSON lines of each record on its own.
#include "base/utf8.h"
#include "ops/join.h"
#include "ops/xform.h"
#include "plan/kinds/keyed.h"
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
  step.task.options.add_all(pick(entry, {"key", "as-text", "left", "anti"}));
  for (const OptionSpec& spec : lookup_options()) {
    step.task.options.add_all(pick(entry, {std::string(spec.name)}));
  }
  step.task.resources.push_back(planner.resource(path));
  return rewrite(planner, entry, step, input);
}

Parameters join_parameters() {
  Parameters all = keyed_by(
      "key", {{"with", kText}, {"as_text", kFlag, "as-text"}, {"left", kFlag}, {"anti", kFlag}});
  for (const Parameter& reading : reading_parameters()) {
    const std::string option = "with-" + reading.option;
    if (reading.key != "input_format" &&
        std::ranges::count(lookup_options(), option, &OptionSpec::name) > 0) {
      all.push_back({"with_" + reading.key, reading.type, option});
    }
  }
  return all;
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
    .parameters = join_parameters(),
    .check = [](const Entry& entry) { check_join(entry.parameters); },
    .plan = plan_join,
};

}  // namespace rp
