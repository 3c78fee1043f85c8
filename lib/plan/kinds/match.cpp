#include "ops/match.h"

#include "format/formats.h"
#include "plan/kinds/keyed.h"
#include "plan/kinds/reduce.h"

namespace rp {
namespace {

// "max sum" is how Ripple spells "sum".
Options match_options(const Entry& entry) {
  Options options = pick(entry, {"key", "by"});
  const std::string find = ascii_lower(entry.parameters.text("find", "sum"));
  options.add("find", find.starts_with("max ") ? find.substr(4) : find);
  if (entry.reading.text("format") == "confidence") {
    options.set("find", "count");
    std::string field = entry.parameters.text("key");
    std::erase(field, '`');
    options.add("where", cat('`', field, "` <= 0.01"));
  }
  return options;
}

void check(const Entry& entry) {
  const Options options = match_options(entry);
  if (options.text("find") != "count" || options.has("where")) require_identifier(entry);
  as_collation(options);
}

// Gives each file the name that it competes under. Returns the map's parameter, if there is one.
std::string name_candidates(const Entry& entry, Slices& slices) {
  std::string parameter;
  size_t number = 0;
  for (Slice& slice : slices) {
    ++number;
    if (slice.binding) {
      parameter = slice.binding->parameter;
    } else if (slice.source.empty()) {
      slice.binding =
          std::make_shared<Binding>(Binding{.item = cat("stage ", entry.from, ", file ", number)});
    }
    if (slice.binding) slice.source = slice.binding->item;
  }
  return parameter;
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  const std::string parameter =
      entry.parameters.has("by") ? "" : name_candidates(entry, input.slices);
  if (parameter.empty()) input.map_directory.reset();
  Options options = match_options(entry);
  for (const auto& condition : options.all("where")) input.reading.add("where", condition);
  options.remove("where");
  Reduction steps = partial_reduction(planner, entry, "rp-match", input, options);
  steps.whole.task.sees_names = steps.first.task.sees_names = !options.has("by");
  Stream winner = input.replaced_by({reduce(planner, entry, steps, input)}, kJsonLines);
  winner.made_json = true;
  winner.slices[0].binding = nullptr;
  winner.slices[0].source = "";
  if (const auto directory = std::exchange(winner.map_directory, std::nullopt)) {
    winner.choices.push_back({parameter, *directory, winner.slices[0]});
  }
  return winner;
}

}  // namespace

const EntryKind kMatch = {
    .name = "match",
    .reach = Reach::kFile,
    .parameters =
        keyed_by("identifier", {{"find", ParameterType::kText}, {"by", ParameterType::kText}},
                 ParameterType::kText),
    .check = check,
    .plan = plan,
};

}  // namespace rp
