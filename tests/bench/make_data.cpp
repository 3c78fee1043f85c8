// Writes the benchmark's inputs, and the sample in data/.
#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <span>

#include "dice.h"

namespace bench {
namespace {

constexpr size_t kArticles = 4000;
constexpr size_t kUsers = 100'000;

constexpr std::string_view kWords[] = {
    "Notes",  "Garden", "Camera", "Spring", "Coffee", "Cloud", "Parser", "Harbour",
    "Winter", "Music",  "Bridge", "Search", "Rain",   "Atom",  "Cedar",  "Threads",
    "Ferry",  "Maps",   "Tulips", "Lenses", "Syntax", "Fog",   "Books",  "Unicode"};
constexpr std::string_view kMonths[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
constexpr std::string_view kNetworks[] = {"192.0.2.", "198.51.100.", "203.0.113."};
constexpr std::string_view kFeeds[] = {"/ongoing/ongoing.atom", "/ongoing/comments.atom",
                                       "/ongoing/ongoing.rss"};
constexpr std::string_view kAssets[] = {"/ongoing/",           "/ongoing/serif.css", "/favicon.ico",
                                        "/ongoing/ongoing.js", "/ongoing/potd.png",  "/robots.txt"};
constexpr std::string_view kAgents[] = {
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    ("Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
     "Chrome/126.0.0.0 Safari/537.36"),
    "FeedReader/3.14 (+https://feeds.example.net/; 12 subscribers)",
    "Mozilla/5.0 (compatible; ExampleBot/2.1; +https://example.com/bot)",
    "curl/8.5.0",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
    "python-requests/2.31.0",
    "-"};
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

struct Moment {
  uint64_t year, month, day;
  std::string time;
};

Moment seconds_into_2025(uint64_t seconds) {
  using namespace std::chrono;
  const year_month_day date(sys_days(year(2025) / 1 / 1) + days(seconds / 86400));
  Text time;
  time << Padded{seconds / 3600 % 24, 2} << ":" << Padded{seconds / 60 % 60, 2} << ":"
       << Padded{seconds % 60, 2};
  return {static_cast<uint64_t>(static_cast<int>(date.year())), static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day()), time.bytes};
}

// A blog's access log in the combined format. About 18% of the lines fetch an article.
class Log {
 public:
  explicit Log(bool junk) : junk_(junk) {
    Dice dice(0);  // Every seed visits the same site.
    for (size_t i = 0; i < kArticles; ++i) {
      const uint64_t year = 2003 + dice.below(22);
      Text path;
      path << "/ongoing/When/" << year / 10 << "x/" << year << "/" << Padded{1 + dice.below(12), 2}
           << "/" << Padded{1 + dice.below(28), 2} << "/" << dice.pick(kWords);
      for (uint64_t more = dice.below(3); more > 0; --more) path << "-" << dice.pick(kWords);
      articles_.push_back(path.bytes);
    }
  }

  void operator()(Dice& dice, uint64_t index, Text& out) const {
    if (junk_ && dice.one_in(200'000)) {
      out << "worker " << dice.below(32768) << " reopened its log\n";
      return;
    }
    if (dice.one_in(8)) {
      out << "2001:db8:" << dice.below(10000) << "::" << dice.below(10000);
    } else {
      out << dice.pick(kNetworks) << 1 + dice.below(254);
    }
    const Moment at = seconds_into_2025(index * 2);
    out << " - - [" << Padded{at.day, 2} << "/" << kMonths[at.month - 1] << "/" << at.year << ":"
        << at.time << " +0000] \"";
    request(dice, out);
    out << (dice.one_in(10) ? " HTTP/1.0\" " : " HTTP/1.1\" ");
    response(dice, out);
    out << " \"";
    referrer(dice, out);
    out << "\" \"" << (dice.one_in(500) ? R"(Probe/1.0 (\"link check\"))" : dice.favour(kAgents))
        << "\"\n";
  }

 private:
  const std::string& article(Dice& dice) const { return articles_[popularity_.roll(dice)]; }

  void request(Dice& dice, Text& out) const {
    const uint64_t percent = dice.below(100);
    if (percent < 18) {
      out << "GET " << article(dice);
    } else if (percent < 20) {
      out << (dice.one_in(3) ? "POST " : "HEAD ") << article(dice);
    } else if (percent < 42) {
      out << "GET " << article(dice) << "-" << dice.below(4) << (dice.one_in(3) ? ".png" : ".jpg");
    } else if (percent < 45) {
      out << "GET " << std::string_view(article(dice)).substr(0, sizeof "/ongoing/When/200x/2003");
    } else if (percent < 70) {
      out << "GET " << dice.favour(kFeeds);
    } else if (percent < 75) {
      out << "GET /ongoing/What/" << dice.pick(kWords) << "/?page=" << 1 + dice.below(20);
    } else {
      out << "GET " << dice.favour(kAssets);
    }
  }

  static void response(Dice& dice, Text& out) {
    const uint64_t percent = dice.below(100);
    if (percent < 80) {
      out << "200 " << 300 + dice.below(1 + dice.below(200'000));
    } else if (percent < 95) {
      out << "304 -";
    } else {
      out << (percent < 99 ? "404 " : "503 ") << 150 + dice.below(400);
    }
  }

  void referrer(Dice& dice, Text& out) const {
    const uint64_t percent = dice.below(100);
    if (percent < 45) {
      out << "-";
    } else if (percent < 80) {
      out << "https://www.example.org" << article(dice);
    } else if (percent < 90) {
      out << "https://news.example.net/item?id=" << dice.below(40'000'000);
    } else {
      out << "https://search.example.com/url?q=" << dice.pick(kWords) << "+" << dice.pick(kWords)
          << "&source=web&session=" << dice.below(UINT64_MAX) << "&url=https://www.example.org"
          << article(dice);
    }
  }

  bool junk_;
  std::vector<std::string> articles_;
  Zipf popularity_{kArticles, 1};
};

// Multiplying by a prime scatters the ranks, so that the busiest users are not the first by name.
Padded user_number(uint64_t rank) { return {rank * 7919 % kUsers, 6}; }

struct Event {
  uint64_t id, bytes;
  std::string time, score, words;
  std::string_view action, country;
  Padded user;
  std::span<const std::string_view> tags;
  const Phrase* odd;
};

// One event in ten repeats an earlier id.
Event roll_event(Dice& dice, uint64_t index) {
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

void json_event(Dice& dice, uint64_t index, Text& out) {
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

void csv_event(Dice& dice, uint64_t index, Text& out) {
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

void user(Dice& dice, uint64_t index, Text& out) {
  out << R"({"id":"user)" << user_number(index) << R"(","name":")" << dice.pick(kWords) << " "
      << dice.pick(kWords) << R"(","plan":")" << dice.favour(kPlans) << "\"}\n";
}

// 150 letters of a four-letter alphabet, 30 from each roll.
void read_line(Dice& dice, std::string_view alphabet, Text& out) {
  for (int roll = 0; roll < 5; ++roll) {
    const uint64_t bits = dice.below(uint64_t{1} << 60);
    for (int shift = 0; shift < 60; shift += 2) out.bytes += alphabet[(bits >> shift) & 3];
  }
  out << "\n";
}

// Some quality lines start with @, as real ones do.
void sequencing_read(Dice& dice, uint64_t index, Text& out) {
  out << "@RUN7:" << 1 + dice.below(4) << ":" << index << ":" << dice.below(30000)
      << " 1:N:0:ACGTTGCA\n";
  read_line(dice, "ACGT", out);
  out << "+\n";
  read_line(dice, "FI:@", out);
}

struct Kind {
  std::function<void(Dice&, uint64_t index, Text&)> record;
  std::string_view header;
};

void write_files(const Kind& kind, Dice dice, uint64_t records, std::span<char*> paths) {
  uint64_t index = 0;
  for (size_t i = 0; i < paths.size(); ++i) {
    std::ofstream file(paths[i], std::ios::binary);
    Text text{std::string(kind.header)};
    for (const uint64_t end = records * (i + 1) / paths.size(); index < end && file; ++index) {
      kind.record(dice, index, text);
      if (text.bytes.size() < (1 << 20)) continue;
      file << text.bytes;
      text.bytes.clear();
    }
    file << text.bytes;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), paths[i]);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const std::map<std::string_view, Kind> kinds = {
      {"log", {Log(true)}},
      {"clean-log", {Log(false)}},
      {"events", {json_event}},
      {"csv-events", {csv_event, "time,id,action,country,user,tags,bytes,score,text\n"}},
      {"users", {user}},
      {"reads", {sequencing_read}}};
  if (argc < 5 || !kinds.contains(argv[1])) {
    std::cerr << "Usage: make_data KIND SEED RECORDS FILE...\n"
                 "Shares RECORDS records evenly among the files. The kinds:";
    for (const auto& [name, kind] : kinds) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  try {
    write_files(kinds.at(argv[1]), Dice(std::stoull(argv[2])), std::stoull(argv[3]),
                {argv + 4, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "make_data: " << error.what() << '\n';
    return 1;
  }
}
