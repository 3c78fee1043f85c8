#include "record/time.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <ctime>

#include "base/text.h"

namespace rp {
namespace {

constexpr int64_t kDay = 86400;

// The number in `text`, or -1.
int number_in(std::string_view text) {
  int number = 0;
  for (const char c : text) {
    if (!is_digit(c)) return -1;
    number = 10 * number + (c - '0');
  }
  return number;
}

std::optional<int64_t> seconds_at(int year, int month, int day, int hour, int minute, int second) {
  const auto date = std::chrono::year(year) / month / day;
  if (std::min({year, month, day, hour, minute, second}) < 0 || !date.ok() || hour > 23 ||
      minute > 59 || second > 60) {
    return std::nullopt;
  }
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay +
         int64_t{(hour * 60 + minute) * 60 + second};
}

// "", "Z", "+02", "-0700" or "+05:30", as seconds ahead of UTC.
std::optional<int64_t> zone_offset(std::string_view zone) {
  zone = trim(zone);
  if (zone.empty() || zone == "Z" || zone == "UTC") return 0;
  const bool colon = zone.size() == 6 && zone[3] == ':';
  if ((zone[0] != '+' && zone[0] != '-') || (zone.size() != 3 && zone.size() != 5 && !colon)) {
    return std::nullopt;
  }
  const int hours = number_in(zone.substr(1, 2));
  const int minutes = number_in(zone.substr(colon ? 4 : 3));
  if (hours < 0 || minutes < 0) return std::nullopt;
  return (zone[0] == '-' ? -60 : 60) * (hours * 60 + minutes);
}

std::string_view after_fraction(std::string_view text) {
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return text;
  return {std::find_if_not(text.begin() + 1, text.end(), is_digit), text.end()};
}

std::optional<int64_t> in_utc(std::optional<int64_t> local, std::string_view zone) {
  const auto offset = zone_offset(after_fraction(zone));
  return local && offset ? std::optional(*local - *offset) : std::nullopt;
}

// %s and the zone's name would otherwise follow the machine's time zone.
void use_utc() {
  static const bool done = [] {
    setenv("TZ", "UTC0", 1);
    tzset();
    return true;
  }();
  (void)done;
}

// Takes the start off a format, through its first %S or %T, or else up to its first %Z.
std::string take_part(std::string_view& format) {
  size_t size = 0;
  for (bool seconds = false; size < format.size() && !seconds;) {
    const std::string_view next = format.substr(size, 2);
    if (next == "%Z") break;
    seconds = next == "%S" || next == "%T";
    size += next[0] == '%' ? next.size() : 1;
  }
  std::string part(format.substr(0, size));
  format.remove_prefix(size);
  return part;
}

// A text and its format without what strptime cannot read: fractions of a second, and the names of
// zones, each of which it would take for UTC. One call must then read all the rest, since it joins
// %p with %I, and %j with %Y, only within a call.
struct PlainTime {
  std::string text;
  std::string format;
};

std::optional<PlainTime> plain_time(const std::string& text, std::string_view format) {
  PlainTime plain;
  std::string_view rest = text;
  const auto drop = [&](std::string_view after) {
    rest = after;
    plain.text += ' ';
    plain.format += ' ';
  };
  while (!format.empty()) {
    if (format.starts_with("%Z")) {
      rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
      const std::string_view zone = rest.substr(0, rest.find_first_of(" )]"));
      if (zone != "UTC" && zone != "GMT" && zone != "Z") return std::nullopt;
      drop(rest.substr(zone.size()));
      format.remove_prefix(2);
      continue;
    }
    const std::string part = take_part(format);
    plain.format += part;
    if (format.empty() && rest.find_first_of(".,") == std::string_view::npos) break;
    std::tm ignored{};
    const char* end = strptime(rest.data(), part.c_str(), &ignored);
    if (end == nullptr) return std::nullopt;
    plain.text.append(rest.data(), end);
    rest = {end, rest.end()};
    if (!part.ends_with("%S") && !part.ends_with("%T")) continue;
    if (format.starts_with(".%f") || format.starts_with(",%f")) {
      format.remove_prefix(3);
    } else if (format.starts_with(".%") || format.starts_with(",%")) {
      continue;  // The digits after the point are another field.
    }
    drop(after_fraction(rest));
  }
  plain.text += rest;
  return plain;
}

}  // namespace

std::optional<int64_t> parse_time(std::string_view text, std::string_view format) {
  use_utc();
  const auto plain = plain_time(std::string(text), format);
  if (!plain) return std::nullopt;
  std::tm time{};
  time.tm_year = 70;
  time.tm_mday = 1;
  const char* end = strptime(plain->text.c_str(), plain->format.c_str(), &time);
  if (end == nullptr || !trim({end, plain->text.data() + plain->text.size()}).empty())
    return std::nullopt;
  // %Y would read the 27 of 1/2/27 as a year of the first century.
  if (time.tm_year < 100 - 1900 || time.tm_year > 9999 - 1900) return std::nullopt;
  const auto local = seconds_at(time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour,
                                time.tm_min, time.tm_sec);
  return local ? std::optional(*local - time.tm_gmtoff) : std::nullopt;
}

std::optional<int64_t> parse_iso_time(std::string_view text) {
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto number = [&](size_t at) { return number_in(text.substr(at, 2)); };
  const bool minutes = text.size() >= 16 && (text[10] == 'T' || text[10] == ' ') && text[13] == ':';
  const bool seconds = minutes && text.size() >= 19 && text[16] == ':';
  return in_utc(
      seconds_at(number_in(text.substr(0, 4)), number(5), number(8), minutes ? number(11) : 0,
                 minutes ? number(14) : 0, seconds ? number(17) : 0),
      text.substr(10 + (minutes ? 6 : 0) + (seconds ? 3 : 0)));
}

std::optional<std::string> format_time(int64_t seconds, std::string_view format) {
  use_utc();
  std::tm time{};
  if (gmtime_r(&seconds, &time) == nullptr) return std::nullopt;
  time.tm_zone = "UTC";
  // The leading space tells an empty text from one that widths such as %9999Y make too long.
  std::string text(256 + 16 * format.size(), '\0');
  const size_t size = std::strftime(text.data(), text.size(), cat(' ', format).c_str(), &time);
  return size == 0 ? std::nullopt : std::optional(text.substr(1, size - 1));
}

std::optional<int64_t> parse_log_time(std::string_view text) {
  if (text.size() < 20 || text[2] != '/' || text[6] != '/' ||
      (text[11] != ':' && text[11] != ' ')) {
    return parse_iso_time(text);
  }
  const auto number = [&](size_t at) { return number_in(text.substr(at, 2)); };
  const size_t month = std::string_view("jan feb mar apr may jun jul aug sep oct nov dec")
                           .find(ascii_lower(text.substr(3, 3)));
  if (month % 4 != 0) return std::nullopt;
  return in_utc(seconds_at(number_in(text.substr(7, 4)), static_cast<int>(month / 4 + 1), number(0),
                           number(12), number(15), number(18)),
                text.substr(20));
}

void write_iso_time(int64_t seconds, char* to) {
  const std::chrono::sys_seconds time{std::chrono::seconds(seconds)};
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(midnight);
  const int64_t of_day = (time - midnight).count();
  const auto pair = [&](int64_t number, char after) {
    *to++ = static_cast<char>('0' + number / 10 % 10);
    *to++ = static_cast<char>('0' + number % 10);
    if (after != 0) *to++ = after;
  };
  pair(static_cast<int>(date.year()) / 100, 0);
  pair(static_cast<int>(date.year()), '-');
  pair(static_cast<unsigned>(date.month()), '-');
  pair(static_cast<unsigned>(date.day()), 'T');
  pair(of_day / 3600, ':');
  pair(of_day / 60 % 60, ':');
  pair(of_day % 60, 'Z');
}

}  // namespace rp
