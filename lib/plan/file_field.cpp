#include "plan/file_field.h"

#include <algorithm>

#include "plan/planner.h"

namespace rp {
namespace {

// Whether one of the lists in a parameter has `_file` as an item.
bool lists_file(const Entry& entry, std::string_view parameter) {
  return std::ranges::any_of(entry.parameters.all(parameter), [](const std::string& list) {
    return std::ranges::any_of(split(list, ','), [](const std::string& item) {
      return trim(split(item, ':')[0]) == kFileField;
    });
  });
}

// An entry's parameters, less the names that it assigns to.
struct Uses {
  Options read;
  bool assigns_file = false;

  explicit Uses(const Entry& entry) : read(pick(entry, {"key", "by", "aggregate", "fields"})) {
    const auto note = [&](std::string_view target, std::string_view source) {
      assigns_file = assigns_file || trim(target) == kFileField;
      if (!assigns_file) read.add("set", std::string(source));
    };
    for (const auto& set : entry.parameters.all("set"))
      note(set.substr(0, set.find('=')), set.substr(set.find('=') + 1));
    for (const auto& list : entry.parameters.all("rename")) {
      for (const auto& pair : split(list, ','))
        note(pair.substr(pair.find('=') + 1), pair.substr(0, pair.find('=')));
    }
  }
};

// Whether the records that an entry writes have a `_file` of their own.
bool writes_file_field(const Entry& entry, bool had_one) {
  if (entry.kind == &kCollate) return lists_file(entry, "key");
  if (entry.kind != &kXform) return had_one && entry.kind != &kMatch;
  if (entry.parameters.has("fields")) return lists_file(entry, "fields");
  if (Uses(entry).assigns_file) return true;
  return had_one && !lists_file(entry, "drop") && !mentions_file(pick(entry, {"rename"}));
}

}  // namespace

Stream plan_with_file_field(Planner& planner, const Entry& entry, Stream input) {
  const Stream& records = input.origin ? *input.origin : input;
  const bool merged = records.merged;
  const bool file_field = records.file_field;
  Stream output = entry.kind->plan(planner, entry, std::move(input));

  const bool restarts = entry.kind == &kInitiate;
  const bool lost = restarts ? output.merged && !output.file_field : merged && !file_field;
  const Uses uses(entry);
  if (lost && (mentions_file(entry.reading) || (!uses.assigns_file && mentions_file(uses.read)))) {
    throw UsageError(
        "'_file' is no longer known here, as an earlier entry has merged the inputs; before that "
        "one, add {\"file\": \"xform\", \"set\": \"f=_file\"} and use f");
  }
  // A map may go on with files of its own.
  if (restarts || (!output.slices.empty() && output.slices[0].input != nullptr)) return output;
  const bool merges =
      entry.kind->reach == Reach::kAll && !planner.pipeline().settings.has("per_input");
  output.merged = merged || merges || entry.kind == &kMatch;
  output.file_field = writes_file_field(entry, file_field);
  return output;
}

}  // namespace rp
