#include "record/json.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/utf8.h"
#include "record/number.h"

namespace rp {
namespace {

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

simdjson::simdjson_result<simdjson::dom::element> parse(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  if (parser.capacity() < text.size() && parser.allocate(text.size(), kMaxDepth + 1) != 0) {
    throw std::bad_alloc();
  }
  return parser.parse(text.data(), text.size(), false);
}

const char* skip_value(const char* at, const char* end) {
  for (int depth = 0; at < end;) {
    if (depth == 0 && (*at == ',' || *at == '}' || *at == ']')) break;
    if (*at == '{' || *at == '[') ++depth;
    if (*at == '}' || *at == ']') --depth;
    at = *at == '"' ? skip_json_string(at, end) : at + 1;
  }
  return at;
}

// The next quote, backslash or control character, which may be past `end` if there is none.
const char* next_stop(const char* at, const char* end) {
  for (; at < end; at += 8) {
    if (const uint64_t stops = json_stops(load<uint64_t>(at)))
      return at + std::countr_zero(stops) / 8;
  }
  return at;
}

// Reads a name or a value, and moves `at` past it and the space around it.
[[gnu::always_inline]] inline Value take_value(const char*& at, const char* end, Arena& arena) {
  while (at < end && is_space(*at)) ++at;
  const char* begin = at;
  Value value;
  if (at < end && *at == '"') {
    const char* stop = next_stop(at + 1, end);
    const bool plain = stop < end && *stop == '"';
    at = plain ? stop + 1 : skip_json_string(at, end);
    if (at[-1] != '"' || at == begin + 1) throw Error("a string is not closed");
    value = plain ? Value::string({begin + 1, stop}) : json_value({begin, at}, arena);
  } else if (const char* stop = scan_number(at, end, value)) {
    at = stop;
  } else {
    at = skip_value(at, end);
    value = json_value({begin, at}, arena);
  }
  while (at < end && is_space(*at)) ++at;
  return value;
}

// Half of a surrogate pair, as JavaScript leaves it when it cuts a string, is no character. Like a
// stray byte it reads as its spelling, so the copy has its backslash doubled.
Buffer with_lone_surrogates_spelled(std::string_view text) {
  const auto half = [&](size_t at, std::string_view digits) {
    return at + 6 <= text.size() && ascii_lower(text.substr(at, 3)) == "\\ud" &&
           text[at + 1] == 'u' && digits.find(text[at + 3]) != std::string_view::npos &&
           from_hex(text.substr(at + 2, 4));
  };
  Buffer copy;
  for (size_t at = 0, size = 0; at < text.size(); at += size) {
    size = text[at] == '\\' ? 2 : 1;
    if (size == 2 && half(at, "89abAB") && half(at + 6, "cdefCDEF")) {
      size = 12;
    } else if (size == 2 && half(at, "89abcdefABCDEF")) {
      copy.append('\\');
    }
    copy.append(text.substr(at, size));
  }
  return copy;
}

// simdjson reads a number below our range as zero. Such a number has a long exponent, or is long.
bool may_hold_a_tiny_number(std::string_view text) {
  if (text.size() > kMaxExponent / 2 && text.find("0.000000") != std::string_view::npos)
    return true;
  for (size_t at = text.find('-', 1); at < text.size(); at = text.find('-', at + 1)) {
    if ((text[at - 1] | 0x20) != 'e' || at + 4 >= text.size()) continue;
    if (std::all_of(text.begin() + at + 1, text.begin() + at + 5, is_digit)) return true;
  }
  return false;
}

// simdjson refuses valid numbers that fit neither 64 bits nor a double, so it is shown zeros.
simdjson::error_code parse_by_our_rules(std::string_view text) {
  const Buffer copy = with_lone_surrogates_spelled(text);
  for (char* at = copy.data(); at < copy.end();) {
    if (*at != '-' && !is_digit(*at)) {
      at += *at == '"' ? skip_json_string(at, copy.end()) - at : 1;
      continue;
    }
    Value number;
    if (scan_number(at, copy.end(), number) == nullptr) return simdjson::NUMBER_ERROR;
    *at = '0';
    at = std::fill_n(at + 1, number.size - 1, ' ');
  }
  return parse(copy.view()).error();
}

}  // namespace

std::string_view json_problem(std::string_view text) {
  const simdjson::error_code error = parse(text).error();
  const bool doubted = error == simdjson::SUCCESS
                           ? may_hold_a_tiny_number(text)
                           : error == simdjson::NUMBER_ERROR || error == simdjson::STRING_ERROR;
  switch (doubted ? parse_by_our_rules(text) : error) {
    case simdjson::SUCCESS:
      return "";
    case simdjson::NUMBER_ERROR:
      return "a JSON number is malformed or out of range";
    case simdjson::UTF8_ERROR:
      return "not valid UTF-8";
    case simdjson::UNCLOSED_STRING:
      return "a JSON string is not closed";
    case simdjson::STRING_ERROR:
      return "bad escape in a JSON string";
    case simdjson::UNESCAPED_CHARS:
      return "control character in a JSON string";
    case simdjson::DEPTH_ERROR:
      return kTooDeep;
    default:
      return "not one complete JSON value";
  }
}

std::optional<std::string_view> decode_json_string(std::string_view token, Arena& arena) {
  std::string_view decoded;
  if (parse(token).get(decoded) != simdjson::SUCCESS &&
      parse(with_lone_surrogates_spelled(token).view()).get(decoded) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return arena.copy(decoded);
}

const char* skip_json_string(const char* at, const char* end) {
  for (at = next_stop(at + 1, end); at < end; at = next_stop(at + (*at == '\\' ? 2 : 1), end)) {
    if (*at == '"') return at + 1;
  }
  return end;
}

Value json_value(std::string_view text, Arena& arena) {
  text = trim(text);
  switch (text.empty() ? '\0' : text[0]) {
    case '{':
      return Value::with_text(Kind::kObject, text);
    case '[':
      return Value::with_text(Kind::kArray, text);
    case '"':
      return Value::string(text.find('\\') == std::string_view::npos
                               ? text.substr(1, text.size() - 2)
                               : decode_json_string(text, arena).value_or(""));
    case 't':
    case 'f':
      return Value::boolean(text[0] == 't');
    case 'n':
      return Value::null();
    default:
      if (const Value number = typed_cell(text); number.is_number()) return number;
      throw Error("the number '", text, "' is malformed or out of range");
  }
}

void json_members(const Value& container, Arena& arena, std::vector<Member>& members) {
  const std::string_view inside = trim(container.text().substr(1, container.size - 2));
  for (const char* at = inside.begin(); at < inside.end(); ++at) {
    std::string_view name;
    if (container.kind == Kind::kObject) {
      name = take_value(at, inside.end(), arena).text();
      if (at == inside.end() || *at++ != ':') throw Error("a name has no value");
    }
    members.push_back({name, take_value(at, inside.end(), arena)});
  }
}

void append_json_object(Buffer& out, const std::vector<Member>& members) {
  char separator = '{';
  for (const auto& [name, value] : members) {
    if (value.kind == Kind::kMissing) continue;
    out.append(std::exchange(separator, ','));
    append_json_string(out, name);
    out.append(':');
    append_json(out, value);
  }
  out.append(separator == '{' ? "{}" : "}");
}

}  // namespace rp
