// The value of a field.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.h"

namespace rp {

// In sorting order.
enum class Kind : uint8_t { kNumber, kString, kBool, kArray, kObject, kNull, kMissing };

// A view: the text belongs to a block, an Arena or a Buffer, so kPadding readable bytes follow it.
// The text is valid UTF-8. It is a string's decoded bytes, or the checked JSON of a number, array
// or object. A computed number has none.
struct Value {
  const char* data = nullptr;
  int64_t digits = 0;  // A number is digits × 10^exponent. A boolean is 0 or 1.
  uint32_t size = 0;
  int16_t exponent = 0;
  Kind kind = Kind::kMissing;
  bool wide = false;  // A number with too many digits for `digits`: only its text counts.

  static Value null() { return {.kind = Kind::kNull}; }
  static Value boolean(bool truth) { return {.digits = truth ? 1 : 0, .kind = Kind::kBool}; }
  static Value integer(int64_t number) { return {.digits = number, .kind = Kind::kNumber}; }
  static Value with_text(Kind kind, std::string_view text) {
    return {.data = text.data(), .size = static_cast<uint32_t>(text.size()), .kind = kind};
  }
  static Value string(std::string_view text) { return with_text(Kind::kString, text); }

  std::string_view text() const { return {data, size}; }
  bool is_number() const { return kind == Kind::kNumber; }
  bool is_string() const { return kind == Kind::kString; }
  bool is_container() const { return kind == Kind::kArray || kind == Kind::kObject; }
  bool is_absent() const { return kind >= Kind::kNull; }
  // Everything but false, null and missing.
  bool is_true() const { return kind == Kind::kBool ? digits != 0 : !is_absent(); }
};

// A top-level field of a record.
struct Member {
  std::string_view name;
  Value value;
};

// Appends the value as JSON. Missing is written as null.
void append_json(Buffer& out, const Value& value);

// Appends the value as people read it: a string without quotes, nothing for null, else JSON.
void append_text(Buffer& out, const Value& value);

// The same text, kept in `arena` if the value has none of its own.
std::string_view text_of(const Value& value, Arena& arena);

}  // namespace rp
