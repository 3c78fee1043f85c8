// The operators + - * / % of expressions.
#pragma once

#include "record/value.h"

namespace rp {

// Exact while the result has at most 18 digits, else the nearest double; division always is.
// + also joins two strings. Anything else, and division by zero, gives null.
Value calculate(char sign, const Value& a, const Value& b, Arena& arena);

}  // namespace rp
