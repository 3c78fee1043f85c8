// JSON lines and plain lines in shapes that are hard on one step or another.
#pragma once

#include "words.h"

namespace bench {

constexpr uint64_t kSessions = 20'000'000;
constexpr std::string_view kRegions[] = {"north", "south", "east", "west", "overseas"};
constexpr std::string_view kPlaces[] = {"Zürich", "Москва", "東京都",  "São Paulo",
                                        "Αθήνα",  "서울",   "القاهرة", "Łódź"};
constexpr std::string_view kEscaped[] = {R"(caf\u00e9)", R"(\"best\")", R"(\u6771\u4eac)",
                                         R"(a\tb)"};

inline void shop_url(Dice& dice, Text& out) {
  out << "https://shop.example.com/catalog/departments/" << dice.pick(kWords) << "/products/item-"
      << Padded{dice.below(100'000'000), 8};
}

// `seq` rises, `left` falls, `version` stays, and `session` repeats only after 20 million.
inline void order(Dice& dice, uint64_t index, Text& out) {
  out << R"({"seq":)" << index << R"(,"left":)" << 1'000'000'000 - index
      << R"(,"version":3,"region":")" << dice.pick(kRegions) << R"(","url":")";
  shop_url(dice, out);
  out << R"(","amount":)" << dice.below(1000) << "." << Padded{dice.below(100'000'000'000), 11}
      << 1 + dice.below(9) << R"(,"city":")" << dice.pick(kPlaces) << " " << dice.pick(kPlaces)
      << dice.below(50) << R"(","ref":"\/)" << dice.pick(kEscaped) << R"(\/)" << dice.below(1000)
      << R"(","client":{"id":)" << dice.below(1'000'000) << R"(,"device":{"os":"linux","model":")"
      << dice.pick(kWords) << dice.below(100) << R"("}},"session":"s)"
      << Padded{index * 2'654'435'761 % kSessions, 8} << R"(","shop":)" << dice.below(1000)
      << "}\n";
}

inline void shop(Dice& dice, uint64_t index, Text& out) {
  out << R"({"shop":)" << index << R"(,"owner":")" << dice.pick(kWords) << "\"}\n";
}

// 40 bytes.
inline void reading(Dice& dice, uint64_t index, Text& out) {
  out << R"({"t":)" << 1'735'689'600 + index / 16 << R"(,"k":)" << 1000 + dice.below(9000)
      << R"(,"v":)" << dice.below(1'000'000) << "." << 1 + dice.below(9) << "}\n";
}

// 20 KB, with the keys last.
inline void document(Dice& dice, uint64_t index, Text& out) {
  out << R"({"id":)" << index << R"(,"body":")";
  for (int sentence = 0; sentence < 60; ++sentence) {
    const std::string_view a = dice.pick(kWords), b = dice.pick(kWords);
    for (int repeat = 0; repeat < 25; ++repeat) out << a << " " << b << " ";
    out << R"(\n)";
  }
  out << R"(","topic":")" << dice.pick(kWords) << R"(","rank":)" << dice.below(1'000'000'000)
      << "}\n";
}

inline void url_line(Dice& dice, uint64_t /*index*/, Text& out) {
  shop_url(dice, out);
  out << "\n";
}

inline void tab_separated(Dice& dice, uint64_t index, Text& out) {
  out << index << "\t" << dice.pick(kPlaces) << dice.below(500) << "\t";
  shop_url(dice, out);
  out << "\t" << dice.below(100'000) << "\n";
}

// A log that only --regex reads.
inline void service_line(Dice& dice, uint64_t index, Text& out) {
  out << seconds_into_2025(index / 100).time << "." << Padded{index % 100 * 10, 3}
      << (dice.one_in(20) ? " WARN [" : " INFO [") << dice.pick(kWords) << "-" << dice.below(16)
      << "] request=" << dice.below(UINT64_MAX) << " took=" << dice.below(5000) << "ms fetched ";
  url_line(dice, index, out);
}

}  // namespace bench
