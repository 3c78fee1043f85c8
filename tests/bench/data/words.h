// Words and dates for every kind of input.
#pragma once

#include <chrono>

#include "dice.h"

namespace bench {

constexpr std::string_view kWords[] = {
    "Notes",  "Garden", "Camera", "Spring", "Coffee", "Cloud", "Parser", "Harbour",
    "Winter", "Music",  "Bridge", "Search", "Rain",   "Atom",  "Cedar",  "Threads",
    "Ferry",  "Maps",   "Tulips", "Lenses", "Syntax", "Fog",   "Books",  "Unicode"};

struct Moment {
  uint64_t year, month, day;
  std::string time;
};

inline Moment seconds_into_2025(uint64_t seconds) {
  using namespace std::chrono;
  const year_month_day date(sys_days(year(2025) / 1 / 1) + days(seconds / 86400));
  Text time;
  time << Padded{seconds / 3600 % 24, 2} << ":" << Padded{seconds / 60 % 60, 2} << ":"
       << Padded{seconds % 60, 2};
  return {static_cast<uint64_t>(static_cast<int>(date.year())), static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day()), time.bytes};
}

}  // namespace bench
