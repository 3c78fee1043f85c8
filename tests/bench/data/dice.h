// Seeded random choices. Only integers are used, so that a seed gives the same bytes everywhere.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t below(uint64_t limit) { return (static_cast<__uint128_t>(engine_()) * limit) >> 64; }
  bool one_in(uint64_t odds) { return below(odds) == 0; }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }

  // One of the items, the earlier ones more often.
  template <class Items>
  const auto& favour(const Items& items) {
    return items[below(1 + below(std::size(items)))];
  }

 private:
  std::mt19937_64 engine_;
};

// Ranks from 0, with weights 1 / (rank + head). A head of 1 is Zipf's law; more is less skew.
class Zipf {
 public:
  Zipf(size_t ranks, uint64_t head) {
    uint64_t total = 0;
    for (size_t rank = 0; rank < ranks; ++rank) {
      totals_.push_back(total += (uint64_t{1} << 40) / (rank + head));
    }
  }

  size_t roll(Dice& dice) const {
    return std::ranges::upper_bound(totals_, dice.below(totals_.back())) - totals_.begin();
  }

 private:
  std::vector<uint64_t> totals_;
};

// A number with leading zeros.
struct Padded {
  uint64_t value;
  size_t width;
};

// Text built with <<, which rolls the dice from left to right, as arguments of a call need not.
struct Text {
  std::string bytes;

  Text& operator<<(std::string_view text) {
    bytes += text;
    return *this;
  }
  Text& operator<<(Padded number) {
    char digits[20];
    const size_t length = std::to_chars(digits, std::end(digits), number.value).ptr - digits;
    if (length < number.width) bytes.append(number.width - length, '0');
    return *this << std::string_view(digits, length);
  }
  Text& operator<<(uint64_t number) { return *this << Padded{number, 0}; }
};

}  // namespace bench
