#include "base/utf8.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace rp {
namespace {

bool is_control(char c) { return static_cast<uint8_t>(c) < 0x20; }

std::string spell_out(std::string_view text, bool controls) {
  std::string out;
  while (!text.empty()) {
    const size_t size = std::max(1, std::countl_one(static_cast<uint8_t>(text[0])));
    const std::string_view character = text.substr(0, size);
    const bool valid = size == 1 ? starts_character(text[0]) : is_utf8(character);
    const bool control = is_control(text[0]) || (character >= "\x7f" && character < "\u00a0");
    const bool keep = valid && !(controls && control);
    out += keep ? std::string(character) : "\\x" + to_hex(text.substr(0, 1));
    text.remove_prefix(keep ? size : 1);
  }
  return out;
}

// Whether any of the eight bytes is a control character, a quote or a backslash.
bool needs_escape(uint64_t word) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const uint64_t below =
      (word - kOnes * 0x20) | ((word ^ kOnes * '"') - kOnes) | ((word ^ kOnes * '\\') - kOnes);
  return (below & ~word & kOnes * 0x80) != 0;
}

void append_escaped(Buffer& out, char c) {
  constexpr std::string_view kNamed = "\"\\\n\r\t\b\f";
  const size_t named = kNamed.find(c);
  if (named == std::string_view::npos) return out.append("\\u00" + to_hex({&c, 1}));
  out.append('\\');
  out.append("\"\\nrtbf"[named]);
}

}  // namespace

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::string repair_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : spell_out(text, false);
}

std::string printable(std::string_view text) { return spell_out(text, true); }

size_t count_characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), starts_character);
}

std::string_view characters(std::string_view text, size_t skip, size_t count) {
  const auto advance = [&](size_t at, size_t steps) {
    for (; at < text.size() && steps > 0; --steps) {
      while (++at < text.size() && !starts_character(text[at])) {
      }
    }
    return at;
  };
  const size_t begin = advance(0, skip);
  return text.substr(begin, advance(begin, count) - begin);
}

void append_json_string(Buffer& out, std::string_view text) {
  char* to = out.room(text.size() + 2);
  *to++ = '"';
  for (const char* at = text.begin(); at != text.end();) {
    if (text.end() - at >= 8 && !needs_escape(load<uint64_t>(at))) {
      to = store(to, load<uint64_t>(at));
      at += 8;
      continue;
    }
    for (const char* stop = at + std::min<ptrdiff_t>(8, text.end() - at); at != stop; ++at) {
      if (!is_control(*at) && *at != '"' && *at != '\\') {
        *to++ = *at;
        continue;
      }
      out.grow_to(to);
      append_escaped(out, *at);
      to = out.room(text.end() - at);
    }
  }
  *to++ = '"';
  out.grow_to(to);
}

std::string json_string(std::string_view text) {
  Buffer out;
  append_json_string(out, repair_utf8(text));
  return std::string(out.view());
}

}  // namespace rp
