// A precedence-climbing parser for expressions.
#include "record/expression.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "record/number.h"
#include "record/operators.h"

namespace rp {
namespace {

struct Operator {
  std::string_view symbol;
  int precedence;
};

// A symbol comes before any that it starts with.
constexpr Operator kOperators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 3},
                                   {">=", 3}, {"=~", 3}, {"!~", 3}, {"<", 3},  {">", 3},
                                   {"+", 4},  {"-", 4},  {"*", 5},  {"/", 5},  {"%", 5}};
constexpr int kComparison = 3;
constexpr std::string_view kNoBreakSpace = "\u00a0";
// These bound the recursion of evaluating and of parsing.
constexpr size_t kMaxOperands = 4000;
constexpr size_t kMaxNesting = 200;

bool in_name(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '@' ||
         (c & 0x80) != 0;
}

// Word processors and chat programs put these in place of the quotes that were typed.
bool starts_with_curly_quote(std::string_view text) { return text >= "\u2018" && text < "\u2020"; }

class Parser {
 public:
  Parser(std::string_view text, FieldSet& fields) : text_(repair_utf8(text)), fields_(fields) {}

  ExpressionPtr parse() {
    try {
      ExpressionPtr whole = binary(1);
      if (rest().starts_with('=')) throw UsageError("unexpected '='; '==' compares");
      if (!rest().empty()) throw UsageError("expected an operator such as &&, || or ==");
      return whole;
    } catch (const UsageError& error) {
      std::replace_if(text_.begin(), text_.end(), is_space, ' ');
      throw UsageError(error.what(), "\n  ", text_, "\n  ",
                       std::string(count_characters(text_.substr(0, at_)), ' '), '^');
    }
  }

 private:
  std::string_view rest() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return std::string_view(text_).substr(at_);
  }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) throw UsageError("expected '", symbol, "'");
  }

  // Builds a node; if that fails, the caret goes to `place`.
  template <class Build>
  ExpressionPtr build_at(size_t place, const Build& build) {
    std::swap(at_, place);
    ExpressionPtr node = build();
    at_ = place;
    return node;
  }

  ExpressionPtr binary(int lowest) {
    ExpressionPtr left = unary();
    for (int previous = 0;;) {
      const auto* op =
          std::find_if(std::begin(kOperators), std::end(kOperators),
                       [&](const Operator& o) { return rest().starts_with(o.symbol); });
      if (op == std::end(kOperators) || op->precedence < lowest) return left;
      if (op->precedence == kComparison && previous == kComparison) {
        throw UsageError("comparisons do not chain; join them with &&");
      }
      previous = op->precedence;
      const size_t place = at_;
      at_ += op->symbol.size();
      ExpressionPtr right = binary(op->precedence + 1);
      left = build_at(place,
                      [&] { return make_binary(op->symbol, std::move(left), std::move(right)); });
    }
  }

  ExpressionPtr unary() {
    if (++operands_ > kMaxOperands) throw UsageError("more than ", kMaxOperands, " operands");
    if (++nesting_ > kMaxNesting) throw UsageError("nested deeper than ", kMaxNesting);
    ExpressionPtr node = operand();
    --nesting_;
    return node;
  }

  ExpressionPtr operand() {
    const std::string_view next = rest();
    if (next.empty()) throw UsageError("the expression ends too early");
    if (is_digit(next[0]) || (next.size() > 1 && next[0] == '-' && is_digit(next[1])))
      return number();
    if (take("!")) return make_not(unary());
    if (take("-")) return make_binary("-", make_literal(Value::integer(0)), unary());
    if (next[0] == '"' || next[0] == '\'') return string();
    if (starts_with_curly_quote(next)) throw UsageError("a curly quote; type ' or \" instead");
    if (!take("(")) return name();
    ExpressionPtr inner = binary(1);
    expect(")");
    return inner;
  }

  ExpressionPtr number() {
    const std::string_view next = rest();
    Value value;
    const char* end = scan_number(next.begin(), next.end(), value);
    if (end == nullptr || (end != next.end() && in_name(*end))) {
      throw UsageError("not a number; text goes in quotes, and such a field name in backticks");
    }
    at_ += value.size;
    return make_literal(value);
  }

  // A backslash escapes the quote, itself, n and t. Before anything else it stays, for regexes.
  ExpressionPtr string() {
    const char quote = text_[at_];
    std::string value;
    for (size_t at = at_ + 1; at < text_.size(); ++at) {
      if (text_[at] == quote) {
        at_ = at + 1;
        return make_literal(Value::string(value));
      }
      const size_t escape =
          text_[at] == '\\' ? std::string_view("\\'\"nt").find(text_[at + 1]) : std::string::npos;
      value += escape == std::string::npos ? text_[at] : "\\'\"\n\t"[escape];
      if (escape != std::string::npos) ++at;
    }
    throw UsageError("this string is not closed");
  }

  ExpressionPtr name() {
    const size_t start = at_;
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '`' || c == '[') {
        const size_t close = text_.find(c == '`' ? '`' : ']', at_ + 1);
        if (close == std::string::npos) throw UsageError("this '", c, "' is not closed");
        at_ = close;
      } else if (text_.compare(at_, kNoBreakSpace.size(), kNoBreakSpace) == 0) {
        throw UsageError("a no-break space; type a plain one instead");
      } else if (!in_name(c) && (c != '.' || at_ == start)) {
        break;
      }
      ++at_;
    }
    const std::string word = text_.substr(start, at_ - start);
    if (word.empty()) throw UsageError("expected a field, a literal or '('");
    if (word == "null") return make_literal(Value::null());
    if (word == "true" || word == "false") return make_literal(Value::boolean(word == "true"));
    if (!take("(")) return make_field(fields_.add(word, Need::kMentioned));
    std::vector<ExpressionPtr> arguments;
    while (!take(")")) {
      if (!arguments.empty()) expect(",");
      arguments.push_back(binary(1));
    }
    return build_at(start, [&] { return make_call(word, std::move(arguments)); });
  }

  std::string text_;
  FieldSet& fields_;
  size_t at_ = 0;
  size_t operands_ = 0;
  size_t nesting_ = 0;
};

}  // namespace

ExpressionPtr parse_expression(std::string_view text, FieldSet& fields) {
  return Parser(text, fields).parse();
}

}  // namespace rp
