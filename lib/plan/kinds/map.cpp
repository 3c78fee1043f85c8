#include <algorithm>

#include "base/utf8.h"
#include "plan/kinds/pivots.h"

namespace rp {
namespace {

// Which of the two is the next entry's input, and the parameter that gets the other.
struct Roles {
  bool item_is_input;
  std::string parameter;
};

Roles roles_of(const Entry& entry) {
  const std::string input = entry.parameters.text("input_key_value", "key");
  const std::string item = entry.parameters.text("bucket_key_value", "key");
  if ((input == "key") == (item == "key")) {
    throw UsageError(
        "one of 'input_key_value' and 'bucket_key_value' must be \"key\", and the other the name "
        "of a parameter");
  }
  return {item == "key", item == "key" ? input : item};
}

void check(const Entry& entry) {
  if (!entry.parameters.has("map_bucket"))
    throw UsageError("'map_bucket' is required: the directory of items");
  if (roles_of(entry).item_is_input && entry.parameters.has("directories")) {
    throw UsageError(
        "a directory cannot be the next entry's input; give 'bucket_key_value' a parameter's name");
  }
}

// The items' names: the bucket's directories, or all its files.
Strings items_of(Planner& planner, const std::string& bucket, bool directories) {
  if (!is_directory(bucket))
    throw UsageError("'map_bucket': there is no directory '", printable(bucket), "'");
  Strings items;
  if (directories) {
    items = list_directory(bucket);
    std::erase_if(items, [&](const auto& name) {
      return is_hidden_or_backup(name) || !is_directory(join_path(bucket, name));
    });
  } else {
    for (const Input* file : planner.catalog_tree(bucket))
      items.push_back(file->path.substr(join_path(bucket, "").size()));
  }
  if (items.empty())
    throw UsageError("'", printable(bucket), "' holds no ", directories ? "directories" : "files");
  return items;
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  if (entry.parameters.has("ranges")) input = back_to_data(planner, entry, std::move(input));
  if (input.map_directory && !input.slices.empty() && input.slices[0].binding) {
    throw UsageError(
        "its input is still mapped; combine, top or match must end one map before the next");
  }
  const Roles roles = roles_of(entry);
  // What becomes a parameter must be a file of its own.
  if (roles.item_is_input && (input.has_pending_work() || input.split))
    input = planner.store(entry, std::move(input));
  const std::string bucket = entry.parameters.text("map_bucket");
  Slices pairs;
  for (const auto& item : items_of(planner, bucket, entry.parameters.has("directories"))) {
    const std::string path = join_path(bucket, item);
    if (!roles.item_is_input) {
      const auto binding =
          std::make_shared<Binding>(Binding{roles.parameter, item, planner.resource(path)});
      for (const Slice& slice : input.slices) pairs.emplace_back(slice).binding = binding;
      continue;
    }
    for (const Slice& slice : input.slices) {
      Binding binding{roles.parameter, item};
      if (slice.input != nullptr) binding.resource = planner.resource(slice.input->path);
      if (slice.input == nullptr) binding.stage_file = slice;
      pairs.push_back(planner.slices_of(planner.catalog_tree(path)).at(0));
      pairs.back().binding = std::make_shared<Binding>(std::move(binding));
    }
  }
  std::ranges::stable_sort(pairs, {}, &Slice::bin);
  Stream mapped =
      roles.item_is_input ? Stream{.after = input.after, .choice = input.choice} : input;
  mapped.slices = std::move(pairs);
  mapped.map_directory = planner.resource(bucket);
  return mapped;
}

}  // namespace

const EntryKind kMap = {
    .name = "map",
    .reach = Reach::kFile,
    .parameters = {{"map_bucket", ParameterType::kText},
                   {"directories", ParameterType::kFlag},
                   {"input_key_value", ParameterType::kText},
                   {"bucket_key_value", ParameterType::kText},
                   {"ranges", ParameterType::kFlag}},
    .check = check,
    .plan = plan,
};

}  // namespace rp
