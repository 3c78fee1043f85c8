#include "base/size.h"

#include <charconv>
#include <cmath>

#include "base/error.h"

namespace rp {

uint64_t parse_size(std::string_view text) {
  double amount = 0;
  const char* end = std::from_chars(text.begin(), text.end(), amount).ptr;
  std::string unit = ascii_lower(trim({end, text.end()}));
  const size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  if (power != std::string::npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.ends_with("ib") ? 2 : 1);
  }
  if ((unit.empty() || unit == "b") && amount >= 1 && amount < 0x1p62) {
    return static_cast<uint64_t>(amount);
  }
  throw UsageError("'", text, "' is not a size such as 4096, 64M or 2G");
}

std::string describe_size(uint64_t bytes) {
  if (bytes < kKiB) return cat(bytes, " B");
  const char* unit = "KMGTPE";
  for (; bytes >= kMiB; bytes /= kKiB) ++unit;
  const uint64_t tenths = (bytes * 10 + kKiB / 2) / kKiB;
  return cat(tenths / 10, tenths % 10 == 0 ? "" : cat('.', tenths % 10), ' ', *unit, "iB");
}

}  // namespace rp
