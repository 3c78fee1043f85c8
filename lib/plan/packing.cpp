#include "plan/packing.h"

#include <algorithm>
#include <cstdlib>

namespace rp {

std::vector<size_t> group_ends(const std::vector<Packable>& members, uint64_t limit) {
  std::vector<uint64_t> weight_before = {0};
  for (const Packable& member : members)
    weight_before.push_back(weight_before.back() + member.weight);
  std::vector<size_t> ends;
  std::vector<size_t> open = {members.size()};  // The ends of the groups still to be judged.
  for (size_t begin = 0; begin < members.size();) {
    const size_t end = open.back();
    if (end - begin == 1 || weight_before[end] - weight_before[begin] <= limit) {
      ends.push_back(begin = end);
      open.pop_back();
      continue;
    }
    // Identical members have one rank; taking the middle one keeps their groups large.
    const auto merit = [&](size_t i) {
      return std::pair(members[i].rank, -std::llabs(static_cast<int64_t>(2 * i - begin - end)));
    };
    size_t best = begin + 1;
    for (size_t i = best + 1; i < end; ++i) best = merit(i) > merit(best) ? i : best;
    open.push_back(best);
  }
  return ends;
}

}  // namespace rp
