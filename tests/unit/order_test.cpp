#include <doctest/doctest.h>

#include "record/json.h"
#include "record/order.h"

namespace rp {
namespace {

// In ascending order, and spelled as decode_value spells them.
const Strings kAscending = split(
    R"(-1e3999 -123456789012345678901234567891 -123456789012345678901234567890 )"
    R"(-9223372036854775808 -10 -2.5 -2 -1e-9 0 1e-3999 0.001 1 1.0000000000000000000000001 2 10 )"
    R"(9007199254740992 9007199254740993 9223372036854775807 9999999999999999999 1e30 )"
    R"("" "\u0000" "9" "a" "a\u0000" "abcdefgh" "abcdefghi" "é" "😀" false true )"
    R"([] [-1] [1] [1,"a"] ["a"] [[]] [null] {} {"a":1} {"a":1,"b":{}} {"a":2} {"b":0} null)",
    ' ');

Value value_of(std::string_view json, Arena& arena) { return json_value(arena.copy(json), arena); }

std::string encoded(const Value& value, Direction direction) {
  Buffer key;
  encode_value(key, value, direction);
  return std::string(key.view());
}

bool goes_first(const Value& a, const Value& b, bool smaller, Direction direction) {
  const bool by_kind = direction == Direction::kHighestFirst && a.kind != b.kind;
  const bool rising = direction == Direction::kAscending || a.is_absent() || b.is_absent();
  return rising || by_kind ? smaller : !smaller;
}

constexpr Direction kDirections[] = {Direction::kAscending, Direction::kDescending,
                                     Direction::kHighestFirst};

TEST_CASE("encoded keys sort as their values, and none starts another") {
  Arena arena;
  for (size_t i = 0; i < kAscending.size(); ++i) {
    for (size_t j = 0; j < kAscending.size(); ++j) {
      if (i == j) continue;
      INFO(kAscending[i], " and ", kAscending[j]);
      const Value a = value_of(kAscending[i], arena);
      const Value b = value_of(kAscending[j], arena);
      REQUIRE((compare_values(a, b) < 0) == (i < j));
      for (const Direction direction : kDirections) {
        const std::string first = encoded(a, direction);
        const std::string second = encoded(b, direction);
        REQUIRE((first < second) == goes_first(a, b, i < j, direction));
        REQUIRE_FALSE(first.starts_with(second));
      }
    }
  }
}

TEST_CASE("a key decodes to its value") {
  Arena arena;
  for (const Direction direction : kDirections) {
    for (const std::string& json : kAscending) {
      const std::string key = encoded(value_of(json, arena), direction);
      BinaryReader reader(key);
      Buffer decoded;
      decode_value(reader, direction, decoded);
      CHECK(std::string(decoded.view()) == json);
      CHECK(reader.done());
    }
  }
}

}  // namespace
}  // namespace rp
