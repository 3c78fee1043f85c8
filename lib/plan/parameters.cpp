#include "plan/parameters.h"

#include <algorithm>

#include "base/size.h"
#include "base/utf8.h"

namespace rp {
namespace {

bool contains(const Strings& list, const std::string& word) {
  return std::find(list.begin(), list.end(), word) != list.end();
}

// Whole numbers that were written as 1e6 or 10.0 count as such.
std::string plain_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const double number = value.is_number_float() ? value.get<double>() : -1;
  const bool whole = number >= 0 && number < 1e15 && number == std::floor(number);
  return whole ? cat(static_cast<uint64_t>(number)) : value.dump();
}

// The text of a single value, if it fits the type. Else throws what was expected.
std::string scalar(ParameterType type, const Json& value) {
  std::string text = value.is_string() || value.is_number() ? plain_text(value) : "";
  if (type == ParameterType::kCount && !parse_count(text)) throw UsageError("a whole number");
  if (type == ParameterType::kSeconds && !(value.is_number() && value > 0)) {
    throw UsageError("a number of seconds above 0");
  }
  if (type == ParameterType::kSize) {
    try {
      return cat(parse_size(text));
    } catch (const UsageError&) {
      throw UsageError("a number of bytes, or a size such as \"64M\"");
    }
  }
  if (text.empty() || text.find('\0') != std::string::npos) throw UsageError("text");
  return text;
}

}  // namespace

Level::Level(const LocatedJson& file, const Json& object, std::string place)
    : file_(file), object_(object), place_(std::move(place)) {
  if (!object.is_object())
    file.refuse(place_, place_.empty() ? "the file" : place_, " must be an object, {…}");
}

Strings Level::values(const Parameter& parameter, const Json& value) const {
  using enum ParameterType;
  const bool flag = parameter.type == kFlag || parameter.type == kFlagOrTexts;
  if (value.is_null() || (flag && value == false)) return {};
  if (flag && value == true) return {""};
  try {
    if (parameter.type == kFlag) throw UsageError("true or false");
    if (!value.is_array() || (parameter.type != kTexts && !flag))
      return {scalar(parameter.type, value)};
    Strings all;
    for (const Json& item : value) all.push_back(scalar(kText, item));
    return flag && !all.empty() ? Strings{join(all, ",")} : all;
  } catch (const UsageError& expected) {
    file_.refuse(LocatedJson::child(place_, parameter.key), "'", parameter.key, "' must be ",
                 expected.what(), ", not ", characters(value.dump(), 0, 60));
  }
}

void Level::read(const Parameters& parameters, Options& into) const {
  Strings given;
  for (const Parameter& parameter : parameters) {
    if (!has(parameter.key)) continue;
    if (contains(given, parameter.option)) {
      file_.refuse(LocatedJson::child(place_, parameter.key), "'", parameter.key,
                   "' means the same as another key here; give one of them");
    }
    given.push_back(parameter.option);
    into.remove(parameter.option);
    for (const auto& value : values(parameter, object_[parameter.key]))
      into.add(parameter.option, value);
  }
}

void Level::read_rest(const Strings& except, Options& into) const {
  for (const auto& [key, value] : object_.items()) {
    if (contains(except, key)) continue;
    // Sorting an object's keys makes their order in the file irrelevant.
    const auto text = value.is_string() ? value.get<std::string>() : nlohmann::json(value).dump();
    if ((key + text).find('\0') != std::string::npos) {
      file_.refuse(LocatedJson::child(place_, key), "'", printable(key),
                   "' holds a zero byte, which no program can be given");
    }
    into.set(key, text);
    if (value.is_null()) into.remove(key);
  }
}

void Level::allow_only(const Strings& known, std::string_view owner) const {
  for (const auto& [key, value] : object_.items()) {
    if (contains(known, key) || contains(inert_keys(), key)) continue;
    Strings top_level;
    add_keys(pipeline_parameters(), top_level);
    file_.refuse(
        LocatedJson::child(place_, key), owner, " has no parameter '", printable(key), "'",
        contains(top_level, key) ? "; it belongs at the top level" : suggestion(key, known));
  }
}

void add_keys(const Parameters& parameters, Strings& keys) {
  for (const Parameter& parameter : parameters) keys.push_back(parameter.key);
}

}  // namespace rp
