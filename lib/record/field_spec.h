// Options that name several fields, or pair a field with something.
#pragma once

#include "record/field.h"

namespace rp {

// The items of several lists with commas.
inline Strings field_lists(const Strings& lists) {
  Strings items;
  for (const auto& list : lists) {
    for (auto& item : split_field_list(list)) items.push_back(std::move(item));
  }
  return items;
}

// Splits at the first '=' that is not between backticks, if there is one.
inline std::pair<std::string_view, std::optional<std::string_view>> split_assignment(
    std::string_view text) {
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '`') quoted = !quoted;
    if (text[at] == '=' && !quoted) return {trim(text.substr(0, at)), trim(text.substr(at + 1))};
  }
  return {text, std::nullopt};
}

}  // namespace rp
