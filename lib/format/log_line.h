// Finding the parts of a line of an access log. All text must be followed by kPadding.
#pragma once

#include <algorithm>
#include <vector>

#include "base/buffer.h"

namespace rp {

// The first valid time in brackets that stands between some client and the request.
std::string_view find_timestamp(std::string_view line);

// Why a line without such a time is no record.
std::string_view why_no_log_line(std::string_view line);

// Whether another log line follows a CR.
bool holds_several_lines(std::string_view line);

// Of a list of forwarded addresses, only the first counts as a word. There are at least three.
void split_client(std::string_view client, std::vector<std::string_view>& words);

inline const char* next_space(const char* at, const char* end) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (; at < end; at += 8) {
    const uint64_t word = load<uint64_t>(at) ^ kOnes * ' ';
    const uint64_t spaces = (word - kOnes) & ~word & kOnes * 0x80;
    if (spaces != 0) return std::min(at + __builtin_ctzll(spaces) / 8, end);
  }
  return end;
}

// The space before "HTTP/1.1", or the end.
inline const char* protocol_start(std::string_view rest) {
  constexpr std::string_view kMark = " HTTP/";
  if (rest.size() >= 9 && std::memcmp(rest.end() - 9, kMark.data(), kMark.size()) == 0)
    return rest.end() - 9;
  const size_t space = rest.rfind(' ');
  return space != std::string_view::npos && rest.substr(space).starts_with(kMark)
             ? rest.begin() + space
             : rest.end();
}

// nginx joins the values of several upstream servers by ", " and " : ".
inline const char* end_of_list(const char* at, const char* end) {
  for (const char* stop = next_space(at, end);;) {
    const bool colon = end - stop > 3 && stop[1] == ':' && stop[2] == ' ';
    if (stop == end || (stop[-1] != ',' && !colon)) return stop;
    stop = next_space(stop + (colon ? 3 : 1), end);
  }
}

}  // namespace rp
