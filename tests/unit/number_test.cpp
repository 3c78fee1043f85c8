#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>

#include "dice.h"
#include "record/exact_sum.h"

namespace rp {
namespace {

std::string spelled(const ExactSum& sum) {
  Buffer text;
  sum.append_to(text);
  return std::string(text.view());
}

std::string random_number(Dice& dice) {
  std::string text = cat(1 + dice.below(9), dice.text("0123456789", dice.below(22)));
  if (dice.below(2) == 0) text += '.' + dice.text("0123456789", 1 + dice.below(6));
  return dice.below(2) == 0 ? text : cat(text, 'e', dice.text("+-", 1), dice.below(60));
}

TEST_CASE("only JSON's grammar makes a number") {
  for (const std::string& text : split("- 007 -01 +1 .5 1. 1.e3 1e 1e+ 0x1 1,5 NaN 1e4001", ' ')) {
    CHECK_MESSAGE(typed_cell(text).is_string(), text);
  }
  for (const std::string& text : split("0 -0 0.10 1E+2 0e999999999999999999999 1e-3999", ' ')) {
    CHECK_MESSAGE(typed_cell(text).is_number(), text);
  }
}

TEST_CASE("numbers convert as strtod converts them, and back") {
  Dice dice;
  for (int i = 0; i < 20000; ++i) {
    const std::string text = random_number(dice);
    const double wanted = std::strtod(text.c_str(), nullptr);
    REQUIRE_MESSAGE(to_double(typed_cell(text)) == wanted, text);
    REQUIRE_MESSAGE(to_double(from_double(-wanted)) == -wanted, text);
  }
  CHECK(from_double(INFINITY).is_absent());
}

TEST_CASE("terms cancel exactly, however the sum is divided and merged") {
  Dice dice;
  for (int round = 0; round < 500; ++round) {
    ExactSum parts[3];
    parts[0].add(typed_cell("0.125"));
    for (size_t terms = dice.below(12); terms > 0; --terms) {
      const std::string text = random_number(dice);
      parts[dice.below(3)].add(typed_cell(text));
      parts[dice.below(3)].add(typed_cell('-' + text));
    }
    Buffer saved;
    for (const ExactSum& part : parts) part.save(saved);
    ExactSum total;
    for (BinaryReader in(saved.view()); !in.done();) total.merge(in);
    REQUIRE(spelled(total) == "0.125");
  }
}

TEST_CASE("squares go past 128 bits") {
  ExactSum squares;
  for (int i = 0; i < 10; ++i) squares.add_square(Value::integer(INT64_MAX));
  CHECK(spelled(squares) == "850705917302346158473969077842325012490");
}

}  // namespace
}  // namespace rp
