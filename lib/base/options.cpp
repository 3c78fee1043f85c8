#include "base/options.h"

#include <algorithm>

#include "base/error.h"
#include "base/size.h"

namespace rp {

void Options::add_all(const Options& more) {
  items_.insert(items_.end(), more.items_.begin(), more.items_.end());
}

void Options::remove(std::string_view name) {
  std::erase_if(items_, [&](const Item& item) { return item.first == name; });
}

void Options::set(std::string_view name, std::string_view value) {
  remove(name);
  add(name, value);
}

std::optional<std::string> Options::find(std::string_view name) const {
  for (auto item = items_.rbegin(); item != items_.rend(); ++item) {
    if (item->first == name) return item->second;
  }
  return std::nullopt;
}

std::string Options::text(std::string_view name, std::string_view otherwise) const {
  return find(name).value_or(std::string(otherwise));
}

Strings Options::all(std::string_view name) const {
  Strings values;
  for (const auto& [key, value] : items_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::string Options::required(std::string_view name) const {
  if (!has(name)) throw UsageError("--", name, " is required");
  return text(name);
}

uint64_t Options::count(std::string_view name, uint64_t otherwise, uint64_t least) const {
  const auto given = find(name);
  if (!given) return otherwise;
  const auto value = parse_count(*given);
  if (value && *value >= least) return *value;
  throw UsageError("--", name, " takes a whole number", least > 0 ? cat(" from ", least) : "",
                   ", not '", *given, "'");
}

uint64_t Options::size(std::string_view name, uint64_t otherwise) const {
  try {
    return has(name) ? parse_size(text(name)) : otherwise;
  } catch (const UsageError& error) {
    throw UsageError("--", name, ": ", error.what());
  }
}

std::string Options::choice(std::string_view name, const Strings& allowed,
                            std::string_view otherwise) const {
  if (!has(name)) return std::string(otherwise);
  std::string value = ascii_lower(text(name));
  if (std::find(allowed.begin(), allowed.end(), value) != allowed.end()) return value;
  throw UsageError("--", name, " takes one of ", join(allowed, ", "), ", not '", text(name), "'");
}

Strings Options::arguments() const {
  Strings words;
  for (const auto& [name, value] : items_) {
    words.push_back(cat("--", name, value.empty() ? "" : "=", value));
  }
  return words;
}

}  // namespace rp
