// Grouping neighbours so that one insertion or removal changes only the groups around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rp {

struct Packable {
  uint64_t rank;  // From the member's fingerprint.
  uint64_t weight;
};

// The end of each group. A group that weighs more than `limit` is cut before its member of highest
// rank, again and again; so a boundary depends only on the members near it.
std::vector<size_t> group_ends(const std::vector<Packable>& members, uint64_t limit);

}  // namespace rp
