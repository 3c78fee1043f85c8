// The parts that expressions are built from.
#pragma once

#include "record/expression.h"

namespace rp {

ExpressionPtr make_literal(const Value& value);
ExpressionPtr make_field(size_t slot);
ExpressionPtr make_not(ExpressionPtr operand);
// `symbol` is one of || && == != < <= > >= =~ !~ + - * / %. Throws UsageError.
ExpressionPtr make_binary(std::string_view symbol, ExpressionPtr left, ExpressionPtr right);
// Throws UsageError for an unknown name or the wrong arguments.
ExpressionPtr make_call(std::string_view name, std::vector<ExpressionPtr> arguments);

// The text of a literal string, for a regular expression. Throws UsageError if it is anything else.
std::string_view pattern_of(const Expression& expression);

}  // namespace rp
