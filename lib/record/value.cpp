#include "record/value.h"

#include "base/utf8.h"
#include "record/number.h"

namespace rp {

void append_json(Buffer& out, const Value& value) {
  if (value.is_string()) return append_json_string(out, value.text());
  if (value.is_absent()) return out.append("null");
  if (value.kind == Kind::kBool) return out.append(value.digits != 0 ? "true" : "false");
  if (value.size > 0) return out.append(value.text());
  append_number(out, value.digits, value.exponent);
}

void append_text(Buffer& out, const Value& value) {
  if (value.is_string()) return out.append(value.text());
  if (!value.is_absent()) append_json(out, value);
}

std::string_view text_of(const Value& value, Arena& arena) {
  if (value.data != nullptr) return value.text();
  thread_local Buffer text;
  text.clear();
  append_text(text, value);
  return arena.copy(text.view());
}

}  // namespace rp
