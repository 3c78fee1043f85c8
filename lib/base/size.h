// Byte counts as people write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rp {

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = 1024 * kKiB;
constexpr uint64_t kGiB = 1024 * kMiB;

// Reads "4096", "64M", "1.5GB" or "8 KiB"; units are powers of 1,024. Throws UsageError.
uint64_t parse_size(std::string_view text);

// "312 B", "1.5 MiB".
std::string describe_size(uint64_t bytes);

}  // namespace rp
