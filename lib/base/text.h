// Small string helpers for messages and names.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rp {

using Strings = std::vector<std::string>;

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char c) { out += c; }
template <std::integral Integer>
void append(std::string& out, Integer number) {
  out += std::to_string(number);
}

// Concatenates strings, characters and integers.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

std::string join(const Strings& parts, std::string_view separator);
Strings split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);

// "1 job", "2 jobs".
std::string counted(uint64_t count, std::string_view noun);

// A whole number in decimal and nothing else.
std::optional<uint64_t> parse_count(std::string_view text);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

// "; did you mean 'x'?" for the candidate closest to `word`, or "" if none is close.
std::string suggestion(std::string_view word, const Strings& candidates);

}  // namespace rp
