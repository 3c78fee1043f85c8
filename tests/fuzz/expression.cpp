// Parsing and evaluating expressions, and reading and writing times.
#include "record/expression.h"

#include <numeric>

#include "fuzz.h"
#include "record/json.h"
#include "record/time.h"

namespace rp::fuzz {
namespace {

constexpr std::string_view kValues =
    R"([5, "Héllo wörld, and more than 16 bytes", null, -0.25, "2027-01-02T03:04:05+01:00", true,
        [1, "a"], {"c": 2}, "", 9223372036854775807, 1e-3999, 123456789012345678901234567890, " +07.5"])";

void check_values(Expression& expression, size_t width) {
  static Arena arena;
  arena.clear();
  std::vector<Member> samples;
  json_members(json_value(arena.copy(kValues), arena), arena, samples);
  std::vector<Value> values;
  std::vector<uint32_t> passing;
  for (uint32_t row = 0; row < samples.size(); ++row) {
    for (size_t slot = 0; slot < width; ++slot) {
      values.push_back(samples[(row + slot * (row + 1)) % samples.size()].value);
    }
    const Value result = expression.evaluate(values.data() + row * width, arena);
    Buffer json;
    append_json(json, result);
    require(json_problem(json.view()).empty(), "a result is valid JSON", json.view());
    if (result.is_true()) passing.push_back(row);
  }
  std::vector<uint32_t> selected(samples.size());
  std::iota(selected.begin(), selected.end(), 0);
  expression.select(values.data(), width, selected, arena);
  require(selected == passing, "a batch is tested like each of its rows");
}

}  // namespace

void check_expression(std::string_view text) {
  try {
    FieldSet fields;
    const ExpressionPtr expression = parse_expression(text, fields);
    check_values(*expression, fields.size());
  } catch (const Error& error) {  // A mistake, or a regular expression that was given up.
    require(is_utf8(error.what()), "a message is UTF-8", error.what());
  }
}

void check_time(std::string_view text) {
  const Strings lines = split(repair_utf8(text), '\n');
  const std::string& format = lines.front();
  for (const auto seconds : {parse_time(lines.back(), format), parse_iso_time(lines.back()),
                             parse_log_time(lines.back())}) {
    if (!seconds) continue;
    const std::string written = format_time(*seconds, format).value_or("");
    require(is_utf8(written), "a written time is UTF-8", written);
    parse_time(written, format);

    constexpr int64_t kYear1000 = -30'610'224'000;
    constexpr int64_t kYear10000 = 253'402'300'800;
    if (*seconds < kYear1000 || *seconds >= kYear10000) continue;
    std::string iso(kIsoTimeSize, ' ');
    write_iso_time(*seconds, iso.data());
    require_equal(iso, format_time(*seconds, "%FT%TZ").value_or(""), "the C library agrees");
    require(parse_iso_time(iso) == seconds, "an ISO time reads back", iso);
    for (const std::string_view whole : {"%m/%d/%Y %I:%M:%S %p", "%j %T %Z %Y", "%S.%M.%H %F"}) {
      require(parse_time(format_time(*seconds, whole).value_or(""), whole) == seconds,
              "a format that says all reads back", whole);
    }
  }
}

}  // namespace rp::fuzz
