// Numbers are decimal and exact: they are never rounded to a double on the way in.
#pragma once

#include <array>
#include <string>

#include "base/arena.h"
#include "base/text.h"
#include "record/value.h"

namespace rp {

// A number's magnitude is zero or between 10^-kMaxExponent and 10^kMaxExponent.
constexpr int kMaxExponent = 4000;

constexpr std::array<uint64_t, 20> kPowersOfTen = [] {
  std::array<uint64_t, 20> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// Any number: ±digits × 10^exponent. `digits` has no zero at either end, and is empty for zero.
struct Decimal {
  bool negative = false;
  std::string digits;
  int64_t exponent = 0;

  static Decimal of(const Value& number);
  // From a sign, digits with or without a point, and an exponent, as in "-012.50e3".
  static Decimal parse(std::string_view text);
};

const char* scan_long_number(const char* begin, const char* end, Value& number);

// Reads the JSON number at `begin`. Returns its end, or null if there is none or it is out of
// range. `end` may be null if some other character is sure to follow.
inline const char* scan_number(const char* begin, const char* end, Value& number) {
  const bool negative = begin != end && *begin == '-';
  const char* first = begin + (negative ? 1 : 0);
  const char* at = first;
  uint64_t digits = 0;
  for (; at != end && is_digit(*at); ++at) digits = 10 * digits + (*at - '0');
  if (at == first || (*first == '0' && at - first > 1)) return nullptr;
  ptrdiff_t decimals = 0;
  if (at != end && *at == '.') {
    const char* point = at++;
    for (; at != end && is_digit(*at); ++at) digits = 10 * digits + (*at - '0');
    decimals = at - point - 1;
    if (decimals == 0) return nullptr;
  }
  if (at - first > (decimals > 0 ? 19 : 18) || (at != end && (*at | 0x20) == 'e')) {
    return scan_long_number(begin, end, number);
  }
  number = {begin, static_cast<int64_t>(negative ? -digits : digits),
            static_cast<uint32_t>(at - begin), static_cast<int16_t>(-decimals), Kind::kNumber};
  return at;
}

// Like scan_number, for a value in a padded JSON object. It reads a short integer without a loop,
// whose end would be mispredicted.
inline const char* scan_padded_number(const char* begin, Value& number) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = load<uint64_t>(begin) ^ kOnes * '0';
  const uint64_t others = ((word + kOnes * 0x76) | word) & kOnes * 0x80;
  const uint32_t size = __builtin_ctzll(others | uint64_t{1} << 63) / 8;
  if (size == 0 || (begin[size] != ',' && begin[size] != '}') || (*begin == '0' && size > 1)) {
    return scan_number(begin, nullptr, number);
  }
  word <<= 64 - 8 * size;  // Then pairs of digits are joined, pairs of pairs, and the halves.
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  number = {begin, static_cast<uint32_t>(word * 10000 + (word >> 32)), size, 0, Kind::kNumber};
  return begin + size;
}

// A cell of a table: null if it is empty, a number if it is a plain JSON number, else a string.
inline Value typed_cell(std::string_view text) {
  if (text.empty()) return Value::null();
  Value number;
  return scan_number(text.begin(), text.end(), number) == text.end() ? number : Value::string(text);
}

// A number as it is; a string such as " +007.5" as the number that it spells; else null.
Value to_number(const Value& value, Arena& arena);

int compare_numbers(const Value& a, const Value& b);
double to_double(const Value& number);
// The shortest decimal that reads back as `number`; null if it is not finite.
Value from_double(double number);

// Appends the one spelling that computed numbers have: 1500, 2.5, 0.001, 1e-9, 1e30.
void append_number(Buffer& out, int64_t digits, int64_t exponent);
void append_number(Buffer& out, const Decimal& number);

}  // namespace rp
