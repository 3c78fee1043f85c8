#include "record/exact_sum.h"

#include <gmpxx.h>

#include <cstdlib>

namespace rp {

// digits × 10^exponent.
struct ExactSum::Big {
  mpz_class digits;
  int64_t exponent = 0;
};

namespace {

using Big = ExactSum::Big;

mpz_class power_of_ten(int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

Big plus(const Big& a, const Big& b) {
  if (a.exponent > b.exponent) return plus(b, a);
  return {a.digits + b.digits * power_of_ten(b.exponent - a.exponent), a.exponent};
}

Big big_of(__int128 digits, int exponent) {
  return {(mpz_class(static_cast<int64_t>(digits >> 64)) << 64) + static_cast<uint64_t>(digits),
          exponent};
}

// Multiplies by 10^places. False on overflow.
bool shift_left(__int128& digits, int places) {
  for (; places > 0 && digits != 0; places -= 19) {
    if (__builtin_mul_overflow(digits, kPowersOfTen[std::min(places, 19)], &digits)) return false;
  }
  return true;
}

double nearest_quotient(const Big& number, const mpz_class& divisor) {
  constexpr int kExtraDigits = 100;
  const mpz_class quotient = number.digits * power_of_ten(kExtraDigits) / divisor;
  return std::strtod(cat(quotient.get_str(), 'e', number.exponent - kExtraDigits).c_str(), nullptr);
}

}  // namespace

void ExactSum::FreeBig::operator()(Big* big) const { delete big; }

void ExactSum::add_unaligned(__int128 digits, int exponent) {
  const int common = small_ == 0 ? exponent : std::min(exponent, exponent_);
  __int128 mine = small_;
  __int128 theirs = digits;
  if (shift_left(mine, exponent_ - common) && shift_left(theirs, exponent - common) &&
      !__builtin_add_overflow(mine, theirs, &mine)) {
    small_ = mine;
    exponent_ = common;
    return;
  }
  add_big(big_of(small_, exponent_));
  small_ = digits;
  exponent_ = exponent;
}

void ExactSum::add_wide(const Value& number, bool square) {
  const Decimal decimal = Decimal::of(number);
  const mpz_class digits(cat(decimal.negative ? "-0" : "0", decimal.digits), 10);
  add_big(square ? Big{digits * digits, 2 * decimal.exponent} : Big{digits, decimal.exponent});
}

void ExactSum::add_big(const Big& more) {
  if (big_) {
    *big_ = plus(*big_, more);
  } else {
    big_.reset(new Big(more));
  }
}

Big ExactSum::total() const {
  const Big small = big_of(small_, exponent_);
  return big_ ? plus(*big_, small) : small;
}

// Four times the exponent, plus 0, 1 or 2 for digits in one word, in two, or as hexadecimal text.
void ExactSum::save(Buffer& out) const {
  if (big_) {
    const Big sum = total();
    put_signed(out, 4 * sum.exponent + 2);
    return put(out, sum.digits.get_str(16));
  }
  put_signed(out, 4 * int64_t{exponent_} + (fits_64_bits() ? 0 : 1));
  put_signed(out, static_cast<int64_t>(small_));
  if (!fits_64_bits()) put_signed(out, static_cast<int64_t>(small_ >> 64));
}

void ExactSum::merge(BinaryReader& in) {
  const int64_t head = in.signed_number();
  if ((head & 3) == 2) return add_big({mpz_class(std::string(in.text()), 16), head >> 2});
  __int128 digits = in.signed_number();
  if ((head & 3) == 1) {
    digits = static_cast<__int128>(in.signed_number()) << 64 | static_cast<uint64_t>(digits);
  }
  add(digits, static_cast<int>(head >> 2));
}

void ExactSum::append_to(Buffer& out) const {
  if (fits_64_bits()) return append_number(out, static_cast<int64_t>(small_), exponent_);
  const Big sum = total();
  append_number(out, Decimal::parse(cat(sum.digits.get_str(), 'e', sum.exponent)));
}

double ExactSum::mean(uint64_t count) const {
  constexpr int64_t kExact = int64_t{1} << 53;  // One division of exact doubles rounds correctly.
  __int128 divisor = count;
  if (!big_ && small_ > -kExact && small_ < kExact && exponent_ <= 0 &&
      shift_left(divisor, -exponent_) && divisor < kExact) {
    return static_cast<double>(small_) / static_cast<double>(divisor);
  }
  return nearest_quotient(total(), count);
}

double ExactSum::deviation(const ExactSum& sum, const ExactSum& squares, uint64_t count) {
  const Big first = sum.total();
  const Big second = squares.total();
  const Big spread = plus({second.digits * count, second.exponent},
                          {-first.digits * first.digits, 2 * first.exponent});
  // The root comes first, because the variance may not fit a double when the deviation does.
  const int64_t shift = 60 + (spread.exponent & 1);
  return nearest_quotient(
      {sqrt(spread.digits * power_of_ten(shift)), (spread.exponent - shift) / 2}, count);
}

}  // namespace rp
