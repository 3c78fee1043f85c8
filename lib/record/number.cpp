#include "record/number.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace rp {
namespace {

const char* skip_digits(const char* at, const char* end) {
  while (at != end && is_digit(*at)) ++at;
  return at;
}

// Saturates, so that an absurd exponent is out of range and does not wrap around.
int64_t read_exponent(std::string_view text) {
  const bool negative = text.starts_with('-');
  int64_t exponent = 0;
  for (const char c : text) {
    if (is_digit(c)) exponent = std::min<int64_t>(10 * exponent + (c - '0'), INT64_MAX / 100);
  }
  return negative ? -exponent : exponent;
}

void append_digits(Buffer& out, bool negative, std::string_view digits, int64_t exponent) {
  for (; digits.ends_with('0'); ++exponent) digits.remove_suffix(1);
  if (digits.empty()) return out.append('0');
  constexpr std::string_view kZeros = "00000000000000000000";
  const int64_t point = std::ssize(digits) + exponent;
  if (negative) out.append('-');
  if (exponent >= 0 && exponent <= std::ssize(kZeros)) {
    out.append(digits);
    out.append(kZeros.substr(0, exponent));
  } else if (exponent < 0 && point > 0) {
    out.append(digits.substr(0, point));
    out.append('.');
    out.append(digits.substr(point));
  } else if (exponent < 0 && point > -6) {
    out.append("0.");
    out.append(kZeros.substr(0, -point));
    out.append(digits);
  } else {
    out.append(cat(digits[0], digits.size() > 1 ? "." : "", digits.substr(1), 'e', point - 1));
  }
}

template <class Number>
int order(const Number& a, const Number& b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

int compare_decimals(const Decimal& a, const Decimal& b) {
  const auto sign = [](const Decimal& d) {
    return d.negative ? -1 : std::min<int>(1, std::ssize(d.digits));
  };
  if (sign(a) != sign(b)) return order(sign(a), sign(b));
  const int size = order(std::ssize(a.digits) + a.exponent, std::ssize(b.digits) + b.exponent);
  return sign(a) * (size != 0 ? size : order(a.digits, b.digits));
}

// No two decimals of up to 15 digits read as the same double, so one that does is the shortest.
std::optional<Value> as_short_decimal(double number) {
  if (!(std::abs(number) >= 1e-3 && std::abs(number) < 1e14)) return std::nullopt;
  // The number is below 2^bits, and 1233 / 4096 is the decimal logarithm of 2.
  const auto bits = static_cast<int>(std::bit_cast<uint64_t>(number) >> 52 & 0x7ff) - 1022;
  int decimals = 14 - (bits * 1233 >> 12);
  const auto scale = static_cast<double>(kPowersOfTen[decimals]);
  auto digits = static_cast<int64_t>(number * scale + std::copysign(0.5, number));
  if (static_cast<double>(digits) / scale != number) return std::nullopt;
#pragma GCC unroll 4
  for (int zeros = 8; zeros > 0; zeros /= 2) {
    const auto power = static_cast<int64_t>(kPowersOfTen[zeros]);
    if (digits % power != 0) continue;
    digits /= power;
    decimals -= zeros;
  }
  return Value{
      .digits = digits, .exponent = static_cast<int16_t>(-decimals), .kind = Kind::kNumber};
}

}  // namespace

Decimal Decimal::parse(std::string_view text) {
  Decimal number;
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  if (mark < text.size()) number.exponent = read_exponent(text.substr(mark + 1));
  bool fraction = false;
  for (const char c : text.substr(0, mark)) {
    if (is_digit(c) && (c != '0' || !number.digits.empty())) number.digits += c;
    if (fraction) --number.exponent;
    fraction = fraction || c == '.';
  }
  for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
  if (number.digits.empty()) return {};
  number.negative = text.starts_with('-');
  return number;
}

Decimal Decimal::of(const Value& number) {
  return number.wide ? parse(number.text()) : parse(cat(number.digits, 'e', number.exponent));
}

// scan_number has checked the part before the exponent.
const char* scan_long_number(const char* begin, const char* end, Value& number) {
  uint64_t digits = 0;
  int64_t significant = 0;
  int64_t exponent = 0;
  bool fraction = false;
  const char* at = begin + (*begin == '-' ? 1 : 0);
  for (; at != end && (is_digit(*at) || (*at == '.' && !fraction)); ++at) {
    if (*at == '.') {
      fraction = true;
      continue;
    }
    digits = 10 * digits + (*at - '0');
    if (significant > 0 || *at != '0') ++significant;
    if (fraction) --exponent;
  }
  if (at != end && (*at | 0x20) == 'e') {
    const char* sign = at + 1;
    const char* first = sign != end && (*sign == '+' || *sign == '-') ? sign + 1 : sign;
    at = skip_digits(first, end);
    if (at == first) return nullptr;
    exponent += read_exponent({sign, at});
  }
  if (significant == 0) exponent = 0;
  if (std::abs(significant + exponent) > kMaxExponent) return nullptr;
  number = Value::with_text(Kind::kNumber, {begin, at});
  number.wide = significant > 19 || digits > INT64_MAX;
  if (!number.wide) {
    number.digits = static_cast<int64_t>(*begin == '-' ? -digits : digits);
    number.exponent = static_cast<int16_t>(exponent);
  }
  return at;
}

Value to_number(const Value& value, Arena& arena) {
  if (!value.is_string()) return value.is_number() ? value : Value::null();
  std::string_view text = trim(value.text());
  if (const Value plain = typed_cell(text); !plain.is_string()) return plain;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double ignored = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), ignored);
  if (error != std::errc() || end != text.end() || !std::isfinite(ignored)) return Value::null();
  Buffer plain;
  append_number(plain, Decimal::parse(text));
  return typed_cell(arena.copy(plain.view()));
}

int compare_numbers(const Value& a, const Value& b) {
  const int shift = a.exponent - b.exponent;
  if (a.wide || b.wide || std::abs(shift) > 18) {
    return compare_decimals(Decimal::of(a), Decimal::of(b));
  }
  return order(static_cast<__int128>(a.digits) * kPowersOfTen[std::max(shift, 0)],
               static_cast<__int128>(b.digits) * kPowersOfTen[std::max(-shift, 0)]);
}

double to_double(const Value& number) {
  constexpr int64_t kExact = int64_t{1} << 53;
  if (!number.wide && std::abs(number.digits) <= kExact && std::abs(number.exponent) < 20) {
    const auto digits = static_cast<double>(number.digits);
    const auto scale = static_cast<double>(kPowersOfTen[std::abs(number.exponent)]);
    return number.exponent < 0 ? digits / scale : digits * scale;
  }
  Buffer text;
  append_json(text, number);
  text.append('\0');
  return std::strtod(text.data(), nullptr);
}

Value from_double(double number) {
  if (!std::isfinite(number)) return Value::null();
  if (const auto known = as_short_decimal(number)) return *known;
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr;
  Value value;
  scan_long_number(text.data(), end, value);
  return {.digits = value.digits, .exponent = value.exponent, .kind = Kind::kNumber};
}

void append_number(Buffer& out, int64_t digits, int64_t exponent) {
  constexpr size_t kLongest = 20;
  if (exponent == 0) {
    char* to = out.room(kLongest);
    return out.grow_to(std::to_chars(to, to + kLongest, digits).ptr);
  }
  std::array<char, kLongest> text{};
  const uint64_t magnitude = digits < 0 ? -static_cast<uint64_t>(digits) : digits;
  const char* end = std::to_chars(text.begin(), text.end(), magnitude).ptr;
  append_digits(out, digits < 0, {text.data(), end}, exponent);
}

void append_number(Buffer& out, const Decimal& number) {
  append_digits(out, number.negative, number.digits, number.exponent);
}

}  // namespace rp
