// The time of day.
#pragma once

#include <chrono>
#include <cstdint>

namespace rp {

// Since 1970.
inline int64_t microseconds_now() {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace rp
