// Checking JSON text, and taking checked text apart. All text must be followed by kPadding.
#pragma once

#include <optional>
#include <vector>

#include "base/arena.h"
#include "record/value.h"

namespace rp {

constexpr size_t kMaxDepth = 1024;
constexpr std::string_view kTooDeep = "JSON nested deeper than 1024";

// What is wrong with `text` as one JSON value; empty if nothing is.
std::string_view json_problem(std::string_view text);

// The decoded bytes of a string token, quotes included; nothing if it is malformed.
std::optional<std::string_view> decode_json_string(std::string_view token, Arena& arena);

// Past the closing quote of the string that opens at `at`, or `end` if there is none.
const char* skip_json_string(const char* at, const char* end);

// The value of checked JSON.
Value json_value(std::string_view text, Arena& arena);

// Appends the members of an object, or the elements of an array (with empty names). Of text that
// was not checked it makes what it can, or throws Error.
void json_members(const Value& container, Arena& arena, std::vector<Member>& members);

// Appends the members as one JSON object. Missing ones are left out.
void append_json_object(Buffer& out, const std::vector<Member>& members);

}  // namespace rp
