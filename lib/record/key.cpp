#include "record/key.h"

#include "base/error.h"
#include "record/number.h"

namespace rp {
namespace {

void parse_flags(std::string_view spec, std::string_view flags, KeyPart& part) {
  if (flags.starts_with('-')) part.direction = Direction::kDescending;
  if (flags.starts_with('-') || flags.starts_with('+')) flags.remove_prefix(1);
  if (flags.empty()) return;
  if (std::string_view("numeric").starts_with(flags)) {
    part.type = KeyPart::Type::kNumeric;
  } else if (std::string_view("lexical").starts_with(flags)) {
    part.type = KeyPart::Type::kLexical;
  } else {
    throw UsageError("key '", spec, "': after '=' come '-' for descending and 'n' or 'l' for ",
                     "numeric or lexical; put a name that holds '=' in backticks");
  }
}

}  // namespace

Key::Key(const Strings& specs, FieldSet& fields) {
  for (const auto& list : specs) {
    for (const std::string_view spec : split_field_list(list)) {
      KeyPart& part = parts_.emplace_back();
      size_t end = spec.find_last_of("=`");
      if (end == std::string_view::npos || spec[end] == '`') end = spec.size();
      if (end < spec.size()) parse_flags(spec, spec.substr(end + 1), part);
      part.slot = fields.add(spec.substr(0, end), Need::kRequired);
      part.name = fields[part.slot].name;
    }
  }
}

Key& Key::highest_first() {
  for (KeyPart& part : parts_) part.direction = Direction::kHighestFirst;
  return *this;
}

Key& Key::for_grouping() {
  missing_is_null_ = true;
  return *this;
}

Value Key::convert(const Value& value, KeyPart::Type type, Arena& arena) const {
  if (value.is_absent()) return missing_is_null_ ? Value::null() : value;
  if (type == KeyPart::Type::kLexical) return Value::string(text_of(value, arena));
  const Value number = to_number(value, arena);
  return number.is_number() ? number : value;
}

}  // namespace rp
