#include "format/xml.h"

#include <charconv>

#include "base/text.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t skip_spaces(std::string_view text, size_t at) {
  while (at < text.size() && is_space(text[at])) ++at;
  return at;
}

size_t skip_name(std::string_view text, size_t at) {
  const auto in_name = [](unsigned char c) {
    return c >= 'A' || (c >= '-' && c <= ':' && c != '/');
  };
  while (at < text.size() && in_name(text[at])) ++at;
  return at;
}

// The quote that closes the one at `open`, or a '<' before it. Values are short, so comparing a
// word at a time beats a call.
size_t end_of_value(std::string_view text, size_t open) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const auto zeros = [](uint64_t word) { return (word - kOnes) & ~word & kOnes * 0x80; };
  const uint64_t quotes = kOnes * text[open];
  size_t at = open + 1;
  for (; at + 8 <= text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    const uint64_t stops = zeros(word ^ quotes) | zeros(word ^ kOnes * '<');
    if (stops != 0) return at + __builtin_ctzll(stops) / 8;
  }
  while (at < text.size() && text[at] != text[open] && text[at] != '<') ++at;
  return at;
}

// The character that the text between '&' and ';' stands for; 0 if there is none.
uint32_t character_of(std::string_view name) {
  constexpr std::pair<std::string_view, char> kNamed[] = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  for (const auto& [known, character] : kNamed) {
    if (name == known) return character;
  }
  if (!name.starts_with('#')) return 0;
  const bool hex = name.starts_with("#x");
  uint32_t code = 0;
  const char* end =
      std::from_chars(name.begin() + (hex ? 2 : 1), name.end(), code, hex ? 16 : 10).ptr;
  return end == name.end() && code < 0x110000 && (code < 0xd800 || code > 0xdfff) ? code : 0;
}

char* write_utf8(uint32_t code, char* to) {
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *to++ = static_cast<char>((more == 0 ? 0 : 0xff80 >> more) | code >> 6 * more);
  while (more-- > 0) *to++ = static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
  return to;
}

}  // namespace

void XmlTag::read(std::string_view text, size_t from) {
  attributes.clear();
  name = {};
  begin = end = std::min(text.find('<', from), text.size());
  if (begin + 1 >= text.size()) {
    type = begin == text.size() ? kNone : kCut;
  } else {
    type =
        text[begin + 1] == '!' || text[begin + 1] == '?' ? read_remark(text) : read_element(text);
  }
}

XmlTag::Type XmlTag::read_remark(std::string_view text) {
  const std::string_view rest = text.substr(begin);
  const std::string_view closing = rest.starts_with("<!--")        ? "-->"
                                   : rest.starts_with("<![CDATA[") ? "]]>"
                                                                   : ">";
  const size_t size = rest.find(closing);
  if (size == kNowhere) return kCut;
  end = begin + size + closing.size();
  return kRemark;
}

[[gnu::flatten]] XmlTag::Type XmlTag::read_element(std::string_view text) {
  const bool closing = text[begin + 1] == '/';
  size_t at = skip_name(text, begin + (closing ? 2 : 1));
  name = {text.data() + begin + (closing ? 2 : 1), text.data() + at};
  const auto fault = [&](size_t where) { return where + 1 >= text.size() ? kCut : kBroken; };
  while (!name.empty() && (at = skip_spaces(text, at)) < text.size()) {
    if (text[at] == '>' || (!closing && text.substr(at).starts_with("/>"))) {
      end = at + (text[at] == '>' ? 1 : 2);
      return text[at] == '/' ? kEmpty : closing ? kClose : kOpen;
    }
    const size_t name_end = skip_name(text, at);
    const size_t equals = skip_spaces(text, name_end);
    if (closing || name_end == at || !text.substr(equals).starts_with('=')) return fault(equals);
    const size_t open = skip_spaces(text, equals + 1);
    if (open == text.size() || (text[open] != '"' && text[open] != '\'')) return fault(open);
    const size_t close = end_of_value(text, open);
    if (close == text.size()) return kCut;
    if (text[close] == '<') return kBroken;
    XmlAttribute& attribute = attributes.emplace_back();
    attribute.name = {text.data() + at, name_end - at};
    attribute.value = {text.data() + open + 1, close - open - 1};
    at = close + 1;
  }
  return fault(at);
}

std::optional<std::string_view> XmlTag::find(std::string_view attribute) const {
  for (const XmlAttribute& candidate : attributes) {
    if (candidate.name == attribute) return candidate.value;
  }
  return std::nullopt;
}

std::string_view unescape_xml(std::string_view value, Arena& arena) {
  constexpr size_t kLongestReference = 12;
  if (value.find('&') == kNowhere) return value;
  char* const begin = arena.allocate(value.size());
  char* to = begin;
  for (size_t at = 0; at < value.size(); ++at) {
    const size_t size =
        value[at] == '&' ? value.substr(at + 1, kLongestReference).find(';') : kNowhere;
    const uint32_t code = size == kNowhere ? 0 : character_of(value.substr(at + 1, size));
    if (code == 0) {
      *to++ = value[at];
    } else {
      to = write_utf8(code, to);
      at += size + 1;
    }
  }
  return {begin, to};
}

}  // namespace rp
