// Events as JSON lines and CSV, and their users.
#pragma once

#include <span>

#include "words.h"

namespace bench {

constexpr size_t kUsers = 100'000;
constexpr std::string_view kCountries[] = {"US", "IN", "DE", "BR", "JP", "GB", "FR", "CA",
                                           "MX", "NG", "KR", "ES", "AU", "PL", "SE", "NZ"};
constexpr std::string_view kTags[] = {"web", "mobile", "api", "beta", "trial", "cached", "retry"};
constexpr std::string_view kActions[] = {"view", "click", "search", "upload", "login", "purchase"};
constexpr std::string_view kPlans[] = {"free", "basic", "team", "enterprise"};

// A phrase as JSON spells it, and as it stands in a quoted CSV cell.
struct Phrase {
  std::string_view json, csv;
};
constexpr Phrase kOddPhrases[] = {{R"(said \"later\")", R"(said ""later"")"},
                                  {"café, naïve", "café, naïve"},
                                  {R"(C:\\temp\\new)", R"(C:\temp\new)"},
                                  {"東京の雨", "東京の雨"},
                                  {R"(Z\u00fcrich)", "Zürich"},
                                  {"one, two", "one, two"}};

// Multiplying by a prime scatters the ranks, so that the busiest users are not the first by name.
inline Padded user_number(uint64_t rank) { return {rank * 7919 % kUsers, 6}; }

struct Event {
  uint64_t id, bytes;
  std::string time, score, words;
  std::string_view action, country;
  Padded user;
  std::span<const std::string_view> tags;
  const Phrase* odd;
};

// One event in ten repeats an earlier id.
inline Event roll_event(Dice& dice, uint64_t index) {
  static const Zipf activity(kUsers, 1000);
  const Moment at = seconds_into_2025(index / 8);
  Text time, score, words;
  time << at.year << "-" << Padded{at.month, 2} << "-" << Padded{at.day, 2} << "T" << at.time
       << "Z";
  score << dice.below(1000) << "." << Padded{dice.below(1'000'000), 6};
  words << dice.pick(kWords);
  for (uint64_t more = 3 + dice.below(8); more > 0; --more) words << " " << dice.pick(kWords);
  const auto tags = std::span(kTags).subspan(dice.below(std::size(kTags) - 2));
  return {.id = 10'000'000 + (dice.one_in(10) ? dice.below(index + 1) : index),
          .bytes = dice.below(1 + dice.below(1'000'000)),
          .time = std::move(time.bytes),
          .score = std::move(score.bytes),
          .words = std::move(words.bytes),
          .action = dice.favour(kActions),
          .country = dice.favour(kCountries),
          .user = user_number(activity.roll(dice)),
          .tags = tags.first(dice.below(4)),
          .odd = dice.one_in(10) ? &dice.pick(kOddPhrases) : nullptr};
}

inline void json_event(Dice& dice, uint64_t index, Text& out) {
  const Event event = roll_event(dice, index);
  out << R"({"time":")" << event.time << R"(","id":)" << event.id << R"(,"action":")"
      << event.action << R"(","geo":{"country":")" << event.country << R"("},"user":"user)"
      << event.user << R"(","tags":[)";
  for (const auto& tag : event.tags)
    out << (&tag == event.tags.data() ? "\"" : ",\"") << tag << "\"";
  out << R"(],"bytes":)" << event.bytes << R"(,"score":)" << event.score << R"(,"text":")"
      << event.words;
  if (event.odd) out << " " << event.odd->json;
  out << "\"}\n";
}

inline void csv_event(Dice& dice, uint64_t index, Text& out) {
  const Event event = roll_event(dice, index);
  out << event.time << "," << event.id << "," << event.action << "," << event.country << ",user"
      << event.user << ",";
  for (const auto& tag : event.tags) out << (&tag == event.tags.data() ? "" : "|") << tag;
  out << "," << event.bytes << "," << event.score << ",";
  if (event.odd) {
    out << "\"" << event.words << " " << event.odd->csv << "\"\n";
  } else {
    out << event.words << "\n";
  }
}

inline void user(Dice& dice, uint64_t index, Text& out) {
  out << R"({"id":"user)" << user_number(index) << R"(","name":")" << dice.pick(kWords) << " "
      << dice.pick(kWords) << R"(","plan":")" << dice.favour(kPlans) << "\"}\n";
}

}  // namespace bench
