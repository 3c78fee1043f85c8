#include "base/utf8.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "base/size.h"
#include "base/text.h"

namespace rp {
namespace {

bool is_control(char c) { return static_cast<uint8_t>(c) < 0x20; }

// The size of the character that `text` starts with, or 0 if that is not UTF-8.
size_t character_size(std::string_view text) {
  const size_t size = std::countl_one(static_cast<uint8_t>(text[0]));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  uint32_t code = text[0] & (0x7f >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (starts_character(byte)) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr uint32_t kLowest[] = {0x80, 0x800, 0x10000};
  const bool surrogate = code >> 11 == 0x1b;
  return code >= kLowest[size - 2] && code <= 0x10ffff && !surrogate ? size : 0;
}

std::string spell_out(std::string_view text, bool controls) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    if (text[at] >= ' ' && text[at] < '\x7f') {
      ++at;
      continue;
    }
    const std::string_view character = text.substr(at, character_size(text.substr(at)));
    const bool control = is_control(text[at]) || (character >= "\x7f" && character < "\u00a0");
    if (!character.empty() && !(controls && control)) {
      at += character.size();
      continue;
    }
    out += cat(text.substr(copied, at - copied), "\\x", to_hex(text.substr(at, 1)));
    copied = ++at;
  }
  return out += text.substr(copied);
}

// Copies `text`, and tells whether it needs no escape. Words overlap rather than leave a tail.
bool copy_if_plain(std::string_view text, char* to) {
  uint64_t stops = 0;
  const auto copy = [&]<class Word>(Word /*size*/, size_t at) {
    const auto word = load<Word>(text.data() + at);
    store(to + at, word);
    stops |= static_cast<Word>(json_stops(word));
  };
  if (text.size() >= 8) {
    for (size_t at = 0; at + 8 < text.size(); at += 8) copy(uint64_t(), at);
    copy(uint64_t(), text.size() - 8);
  } else if (text.size() >= 4) {
    copy(uint32_t(), 0);
    copy(uint32_t(), text.size() - 4);
  } else {
    for (size_t at = 0; at < text.size(); ++at) copy(uint8_t(), at);
  }
  return stops == 0;
}

void append_escaped(Buffer& out, char c) {
  constexpr std::string_view kNamed = "\"\\\n\r\t\b\f";
  const size_t named = kNamed.find(c);
  if (named == std::string_view::npos) return out.append("\\u00" + to_hex({&c, 1}));
  out.append('\\');
  out.append("\"\\nrtbf"[named]);
}

}  // namespace

bool is_utf8(std::string_view text) {
  constexpr size_t kWorthLoading = 16 * kKiB;  // See simdjson_loader.cpp.
  if (text.size() >= kWorthLoading)
    return simdjson::get_active_implementation()->validate_utf8(text.data(), text.size());
  while (!text.empty()) {
    const bool ascii = text.size() >= 8 && (load<uint64_t>(text.data()) & 0x8080808080808080) == 0;
    const size_t size = ascii ? 8 : character_size(text);
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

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
  *to = '"';
  if (copy_if_plain(text, to + 1)) {
    to[text.size() + 1] = '"';
    return out.grow(text.size() + 2);
  }
  out.grow(1);
  for (const char c : text)
    is_control(c) || c == '"' || c == '\\' ? append_escaped(out, c) : out.append(c);
  out.append('"');
}

std::string json_string(std::string_view text) {
  Buffer out;
  append_json_string(out, repair_utf8(text));
  return std::string(out.view());
}

}  // namespace rp
