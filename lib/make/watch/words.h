// Numbers, times and stages as people read them.
#pragma once

#include "plan/pipeline.h"

namespace rp {

constexpr int64_t kMicroseconds = 1'000'000;  // In a second.

// "1,234,567".
std::string grouped(uint64_t number);
// "1 job", "5,000 jobs".
std::string many(uint64_t count, std::string_view noun);
// "4 ms", "2.5 s", "40 s", "3 min 20 s", "2 h 5 min".
std::string describe_time(int64_t microseconds);
// "stage 3 (hits)".
std::string describe_stage(const Pipeline& pipeline, size_t stage);

// The stage that `variable`, such as FORCE, names by its number or by its entry's name; 0 is the
// inputs. Throws UsageError.
size_t stage_named(const Pipeline& pipeline, std::string_view variable, const std::string& given);

}  // namespace rp
