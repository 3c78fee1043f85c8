#include "record/arithmetic.h"

#include <cmath>
#include <optional>

#include "record/number.h"

namespace rp {
namespace {

std::optional<Value> exactly(char sign, const Value& a, const Value& b) {
  const int shift = a.exponent - b.exponent;
  if (a.wide || b.wide || sign == '/' || std::abs(shift) > 18) return std::nullopt;
  const __int128 left = static_cast<__int128>(a.digits) * kPowersOfTen[std::max(shift, 0)];
  const __int128 right = static_cast<__int128>(b.digits) * kPowersOfTen[std::max(-shift, 0)];
  int exponent = std::min(a.exponent, b.exponent);
  __int128 digits = sign == '+' ? left + right : left - right;
  if (sign == '*') {
    digits = static_cast<__int128>(a.digits) * b.digits;
    exponent = a.exponent + b.exponent;
  } else if (sign == '%') {
    if (right == 0) return std::nullopt;
    digits = left % right;
  }
  if (digits > INT64_MAX || digits < -INT64_MAX || std::abs(exponent) > 300) return std::nullopt;
  return Value{.digits = static_cast<int64_t>(digits),
               .exponent = static_cast<int16_t>(exponent),
               .kind = Kind::kNumber};
}

double approximately(char sign, double a, double b) {
  switch (sign) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    default:
      return std::fmod(a, b);
  }
}

Value joined(std::string_view a, std::string_view b, Arena& arena) {
  char* to = arena.allocate(a.size() + b.size());
  std::copy(b.begin(), b.end(), std::copy(a.begin(), a.end(), to));
  return Value::string({to, a.size() + b.size()});
}

}  // namespace

Value calculate(char sign, const Value& a, const Value& b, Arena& arena) {
  if (a.is_number() && b.is_number()) {
    if (const auto exact = exactly(sign, a, b)) return *exact;
    return from_double(approximately(sign, to_double(a), to_double(b)));
  }
  if (sign == '+' && a.is_string() && b.is_string()) return joined(a.text(), b.text(), arena);
  return Value::null();
}

}  // namespace rp
