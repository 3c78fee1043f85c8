// Access logs.
#pragma once

#include "words.h"

namespace bench {

constexpr size_t kArticles = 4000;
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

}  // namespace bench
