// The one order of values, as bytes: encoded keys compare with memcmp, are equal exactly when
// their values are, and none is the start of another.
#pragma once

#include "base/binary.h"
#include "record/value.h"

namespace rp {

enum class Direction {
  kAscending,
  kDescending,
  kHighestFirst,  // Descending within each kind, but numbers still come before text.
};

// Null and missing come last in every direction.
void encode_value(Buffer& out, const Value& value, Direction direction = Direction::kAscending);

// Takes one encoded value from `key`, and appends it as JSON. Numbers get their shortest spelling.
void decode_value(BinaryReader& key, Direction direction, Buffer& json);

// Negative, zero or positive. Null and missing are equal here.
int compare_values(const Value& a, const Value& b);

}  // namespace rp
