// The same random choices on every run, without the compile time of <random>.
#pragma once

#include <cstdint>
#include <string>

namespace rp {

class Dice {
 public:
  size_t below(size_t limit) {
    state_ = state_ * 6364136223846793005 + 1;
    return (state_ >> 33) % limit;
  }

  std::string text(std::string_view alphabet, size_t size) {
    std::string out;
    while (out.size() < size) out += alphabet[below(alphabet.size())];
    return out;
  }

 private:
  uint64_t state_ = 1;
};

}  // namespace rp
