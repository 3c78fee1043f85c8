#include <algorithm>

#include "base/utf8.h"
#include "format/formats.h"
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

// What becomes a parameter must be a file of its own, and not compressed by the pipeline.
Stream as_plain_files(Planner& planner, Entry entry, Stream input) {
  const bool compresses = std::any_of(
      planner.pipeline().entries.begin(), planner.pipeline().entries.begin() + entry.from,
      [](const Entry& earlier) { return earlier.parameters.has("compress"); });
  const auto needs_a_copy = [&](const Slice& slice) {
    return &input.format_of(slice) != &kRaw &&
           (input.has_pending_work() || input.split || input.chunk_size > 0 || slice.range ||
            (compresses && slice.input == nullptr));
  };
  if (std::ranges::none_of(input.slices, needs_a_copy)) return input;
  entry.parameters.remove("compress");
  return planner.store(entry, std::move(input));
}

// Each slice of the input, with the item as its parameter.
void pair_as_parameter(Planner& planner, const Binding& item, const std::string& path,
                       const Slices& input, Slices& pairs) {
  std::map<const Binding*, std::shared_ptr<const Binding>> by_outer;
  for (const Slice& slice : input) {
    auto& binding = by_outer[slice.binding.get()];
    if (!binding) {
      binding = std::make_shared<Binding>(
          Binding{item.parameter, item.item, planner.resource(path), std::nullopt, slice.binding});
    }
    pairs.emplace_back(slice).binding = binding;
  }
}

// The item, with each slice of the input as its parameter.
void pair_as_input(Planner& planner, const Binding& item, const std::string& path,
                   const Slices& input, Slices& pairs) {
  const Slice file = planner.slices_of(planner.catalog_tree(path)).at(0);
  for (const Slice& slice : input) {
    Binding binding = item;
    binding.outer = slice.binding;
    if (slice.input != nullptr) binding.resource = planner.resource(slice.input->path);
    if (slice.input == nullptr) binding.stage_file = slice;
    pairs.emplace_back(file).binding = std::make_shared<Binding>(std::move(binding));
  }
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  if (entry.parameters.has("ranges")) input = back_to_data(planner, entry, std::move(input));
  const Roles roles = roles_of(entry);
  if (roles.item_is_input) input = as_plain_files(planner, entry, std::move(input));
  const std::string bucket = entry.parameters.text("map_bucket");
  const auto pair = roles.item_is_input ? pair_as_input : pair_as_parameter;
  const Strings items = items_of(planner, bucket, entry.parameters.has("directories"));
  check_job_count(items.size() * input.slices.size());
  Slices pairs;
  for (const auto& item : items)
    pair(planner, {roles.parameter, item}, join_path(bucket, item), input.slices, pairs);
  std::ranges::stable_sort(pairs, {}, &Slice::bin);
  Stream mapped = !roles.item_is_input ? input
                                       : Stream{.after = input.after,
                                                .choices = input.choices,
                                                .pivots = input.pivots,
                                                .pivot_keys = input.pivot_keys,
                                                .bins = input.bins};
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
