// Sums of decimal numbers without rounding, so that the order of adding never matters.
#pragma once

#include <memory>

#include "base/binary.h"
#include "record/number.h"

namespace rp {

class ExactSum {
 public:
  ExactSum() = default;

  void add(const Value& number) {
    if (number.wide) return add_wide(number, false);
    add(number.digits, number.exponent);
  }
  void add_square(const Value& number) {
    if (number.wide) return add_wide(number, true);
    add(static_cast<__int128>(number.digits) * number.digits, 2 * number.exponent);
  }

  void save(Buffer& out) const;
  // Adds a sum that save() wrote.
  void merge(BinaryReader& in);

  void append_to(Buffer& out) const;
  // The double nearest to sum / count.
  double mean(uint64_t count) const;
  // The standard deviation of a whole population.
  static double deviation(const ExactSum& sum, const ExactSum& squares, uint64_t count);

  struct Big;

 private:
  struct FreeBig {
    void operator()(Big* big) const;
  };
  using Small [[gnu::aligned(8)]] = __int128;

  void add(__int128 digits, int exponent) {
    __int128 sum = 0;
    if (exponent != exponent_ || __builtin_add_overflow(small_, digits, &sum)) {
      return add_unaligned(digits, exponent);
    }
    small_ = sum;
  }
  void add_unaligned(__int128 digits, int exponent);
  void add_wide(const Value& number, bool square);
  void add_big(const Big& more);
  Big total() const;
  bool fits_64_bits() const { return !big_ && small_ == static_cast<int64_t>(small_); }

  // The sum is small_ × 10^exponent_, plus big_ for what has overflowed.
  Small small_ = 0;
  std::unique_ptr<Big, FreeBig> big_;
  int exponent_ = 0;
};

}  // namespace rp
