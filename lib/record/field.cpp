#include "record/field.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "record/json.h"

namespace rp {
namespace {

std::vector<PathStep> parse_path(std::string_view name) {
  std::vector<PathStep> path;
  while (!name.empty()) {
    if (name.starts_with('[')) {
      const size_t close = name.find(']');
      const auto index = parse_count(name.substr(1, close - 1));
      if (close == std::string_view::npos || !index) return {};
      path.push_back({"", index});
      name.remove_prefix(close + 1);
      continue;
    }
    if (name.starts_with('.') == path.empty()) return {};
    if (!path.empty()) name.remove_prefix(1);
    PathStep& step = path.emplace_back();
    for (bool quoted = false; !name.empty() && (quoted || (name[0] != '.' && name[0] != '['));
         name.remove_prefix(1)) {
      quoted = quoted != (name[0] == '`');
      if (name[0] != '`') step.key += name[0];
    }
  }
  if (path.size() == 1 && !path[0].index) path.clear();
  return path;
}

}  // namespace

size_t FieldSet::add(std::string_view name, Need need) {
  std::string bare = repair_utf8(name);
  // Backticks stay only where they make a dot part of one step of a longer path.
  const auto holds_dot = [](const PathStep& step) {
    return step.key.find_first_of(".[") != std::string::npos;
  };
  if (std::ranges::none_of(parse_path(bare), holds_dot)) std::erase(bare, '`');
  if (bare.empty()) throw UsageError("a field name is empty");
  const size_t slot = slot_of(bare).value_or(fields_.size());
  if (slot == fields_.size()) fields_.push_back({bare, parse_path(bare), need});
  fields_[slot].need = std::max(fields_[slot].need, need);
  return slot;
}

std::optional<size_t> FieldSet::slot_of(std::string_view name) const {
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    if (fields_[slot].name == name) return slot;
  }
  return std::nullopt;
}

Value descend(Value value, std::span<const PathStep> path, Arena& arena) {
  thread_local std::vector<Member> members;
  for (const PathStep& step : path) {
    if (value.kind != (step.index ? Kind::kArray : Kind::kObject)) return {};
    members.clear();
    json_members(value, arena, members);
    value = {};
    for (size_t i = 0; i < members.size(); ++i) {
      if (step.index ? i == *step.index : members[i].name == step.key) value = members[i].value;
    }
  }
  return value;
}

Strings split_field_list(std::string_view list) {
  Strings items(1);
  bool quoted = false;
  for (const char c : list) {
    if (c == '`') quoted = !quoted;
    if (c == ',' && !quoted) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (auto& item : items) item = std::string(trim(item));
  return items;
}

}  // namespace rp
