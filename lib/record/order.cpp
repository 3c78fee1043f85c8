#include "record/order.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/utf8.h"
#include "record/json.h"
#include "record/number.h"

namespace rp {
namespace {

// A number is 16 bits of sign and size, its first 19 digits in 64 bits, any further digits as
// text, and a zero. After the first 16 bits, those of a negative number are inverted.
constexpr int kNegative = 0x1400;
constexpr int kZero = 0x2400;
constexpr int kPositive = 0x3400;
constexpr size_t kLeadDigits = 19;
// Other kinds start with a tag. A string's bytes are raised by one, so that a zero can end it.
constexpr uint8_t kStringTag = 0x50;
constexpr uint8_t kBoolTag = 0x60;
constexpr uint8_t kArrayTag = 0x70;
constexpr uint8_t kObjectTag = 0x78;
constexpr uint8_t kNullTag = 0xfe;
constexpr uint8_t kMissingTag = 0xff;

void invert(char* begin, const char* end) {
  for (; begin != end; ++begin) *begin = static_cast<char>(~*begin);
}

char* store_number(char* to, bool negative, int point, uint64_t lead) {
  const int head = lead == 0 ? kZero : (negative ? kNegative - point : kPositive + point);
  to = store(to, __builtin_bswap16(head));
  return store(to, __builtin_bswap64(negative ? ~lead : lead));
}

void encode_wide(Buffer& out, const Value& value, bool negate) {
  Decimal number = Decimal::of(value);
  const bool negative = number.negative != negate;
  const auto point = static_cast<int>(std::ssize(number.digits) + number.exponent);
  number.digits.resize(std::max(number.digits.size(), kLeadDigits), '0');
  const uint64_t lead = parse_count(number.digits.substr(0, kLeadDigits)).value_or(0);
  out.grow_to(store_number(out.room(10), negative, point, lead));
  std::string rest = number.digits.substr(kLeadDigits) + '\0';
  if (negative) invert(rest.data(), rest.data() + rest.size());
  out.append(rest);
}

void encode_number(Buffer& out, const Value& value, bool negate) {
  if (value.wide) return encode_wide(out, value, negate);
  const bool negative = value.digits != 0 && (value.digits < 0) != negate;
  const uint64_t magnitude = value.digits < 0 ? -static_cast<uint64_t>(value.digits) : value.digits;
  int size = static_cast<int>(std::bit_width(magnitude) * 1233 >> 12);  // 1233 / 4096 ≈ log10(2).
  size += magnitude >= kPowersOfTen[size] ? 1 : 0;
  char* to = store_number(out.room(11), negative, size + value.exponent,
                          magnitude * kPowersOfTen[kLeadDigits - size]);
  *to++ = negative ? '\xff' : '\0';
  out.grow_to(to);
}

[[gnu::always_inline]] inline void encode_string(Buffer& out, std::string_view text) {
  char* to = out.room(text.size() + 2);
  *to++ = kStringTag;
  for (size_t at = 0; at < text.size(); at += 8) {  // No byte of UTF-8 is 0xff, so none carries.
    store(to + at, load<uint64_t>(text.data() + at) + 0x0101010101010101);
  }
  to[text.size()] = '\0';
  out.grow(text.size() + 2);
}

// Elements in order, or members by name, and then a zero.
[[gnu::noinline]] void encode_container(Buffer& out, const Value& value) {
  Arena arena;
  std::vector<Member> members;
  json_members(value, arena, members);
  if (value.kind == Kind::kArray) {
    out.append(kArrayTag);
    for (const Member& member : members) encode_value(out, member.value);
  } else {
    out.append(kObjectTag);
    std::map<std::string_view, Value> sorted;
    for (const Member& member : members) sorted[member.name] = member.value;
    for (const auto& [name, member] : sorted) {
      encode_string(out, name);
      encode_value(out, member);
    }
  }
  out.append('\0');
}

class KeyDecoder {
 public:
  KeyDecoder(BinaryReader& key, Buffer& json) : key_(key), json_(json) {}

  void decode(Direction direction) {
    uint8_t tag = byte();
    if (tag >= kNullTag) return json_.append("null");
    if (direction == Direction::kDescending) {
      mask_ = 0xff;
      tag ^= mask_;
    }
    if (tag < kStringTag) return number(tag, direction == Direction::kHighestFirst);
    if (direction == Direction::kHighestFirst) mask_ = 0xff;
    value(tag);
  }

 private:
  uint8_t byte() { return key_.bytes(1)[0] ^ mask_; }

  void value(uint8_t tag) {
    if (tag < kStringTag) return number(tag, false);
    if (tag == kStringTag) return string();
    if (tag == kBoolTag) return json_.append(byte() != 0 ? "true" : "false");
    if (tag >= kNullTag) return json_.append("null");
    json_.append(tag == kArrayTag ? '[' : '{');
    for (uint8_t next = byte(); next != 0;) {
      value(next);
      if (tag == kObjectTag) {
        json_.append(':');
        value(byte());
      }
      next = byte();
      if (next != 0) json_.append(',');
    }
    json_.append(tag == kArrayTag ? ']' : '}');
  }

  void string() {
    thread_local Buffer text;
    const std::string_view raised = key_.bytes(key_.rest().find(static_cast<char>(mask_)));
    text.clear();
    std::transform(raised.begin(), raised.end(), text.room(raised.size()),
                   [mask = mask_](char c) { return (c ^ mask) - 1; });
    byte();
    append_json_string(json_, {text.data(), raised.size()});
  }

  void number(uint8_t tag, bool negated) {
    const int head = tag << 8 | byte();
    const bool negative = head < kZero;
    const uint8_t flip = negative ? 0xff : 0;
    const int point = negative ? kNegative - head : head - kPositive;
    uint64_t lead = __builtin_bswap64(load<uint64_t>(key_.bytes(8).data()));
    if (mask_ != flip) lead = ~lead;
    std::string rest;
    while (const auto digit = static_cast<char>(byte() ^ flip)) rest += digit;
    const int exponent = point - static_cast<int>(kLeadDigits);
    if (rest.empty() && lead % 10 == 0) {
      const auto digits = static_cast<int64_t>(lead / 10);
      return append_number(json_, negative != negated ? -digits : digits, exponent + 1);
    }
    append_number(json_, {negative != negated, cat(lead, rest), exponent - std::ssize(rest)});
  }

  BinaryReader& key_;
  Buffer& json_;
  uint8_t mask_ = 0;
};

}  // namespace

void encode_value(Buffer& out, const Value& value, Direction direction) {
  const size_t start = out.size();
  switch (value.kind) {
    case Kind::kNumber:
      encode_number(out, value, direction == Direction::kHighestFirst);
      if (direction == Direction::kHighestFirst) return;
      break;
    case Kind::kString:
      encode_string(out, value.text());
      break;
    case Kind::kBool:
      out.append(kBoolTag);
      out.append(static_cast<char>(value.digits));
      break;
    case Kind::kArray:
    case Kind::kObject:
      encode_container(out, value);
      break;
    default:
      return out.append(static_cast<char>(value.kind == Kind::kNull ? kNullTag : kMissingTag));
  }
  if (direction == Direction::kAscending) return;
  invert(out.data() + start + (direction == Direction::kHighestFirst ? 1 : 0), out.end());
}

void decode_value(BinaryReader& key, Direction direction, Buffer& json) {
  KeyDecoder(key, json).decode(direction);
}

int compare_values(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return compare_numbers(a, b);
  if (a.is_string() && b.is_string()) return a.text().compare(b.text());
  if (a.is_absent() && b.is_absent()) return 0;
  if (a.kind != b.kind) return a.kind < b.kind ? -1 : 1;
  Buffer first;
  Buffer second;
  encode_value(first, a);
  encode_value(second, b);
  return first.view().compare(second.view());
}

}  // namespace rp
