#include "record/operators.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "record/arithmetic.h"
#include "record/order.h"
#include "record/regex.h"

namespace rp {
namespace {

class Literal final : public Expression {
 public:
  explicit Literal(const Value& value) : text_(value.text()), value_(value) {
    if (value_.data != nullptr) value_.data = text_.data();
  }
  Value evaluate(const Value* /*row*/, Arena& /*arena*/) override { return value_; }
  const Value* literal() const override { return &value_; }

 private:
  Buffer text_;
  Value value_;
};

class FieldValue final : public Expression {
 public:
  explicit FieldValue(size_t slot) : slot_(slot) {}
  Value evaluate(const Value* row, Arena& /*arena*/) override { return row[slot_]; }
  std::optional<size_t> slot() const override { return slot_; }

 private:
  size_t slot_;
};

class Condition : public Expression {
 public:
  Value evaluate(const Value* row, Arena& arena) final { return Value::boolean(test(row, arena)); }
};

// A condition on one value. When that is a field, a whole batch is tested in one tight loop.
template <class Test>
class Predicate final : public Condition {
 public:
  Predicate(ExpressionPtr operand, Test passes)
      : operand_(std::move(operand)), passes_(std::move(passes)) {}
  bool test(const Value* row, Arena& arena) override {
    return passes_(operand_->evaluate(row, arena), arena);
  }
  [[gnu::flatten]] void select(const Value* values, size_t width, std::vector<uint32_t>& rows,
                               Arena& arena) override {
    const auto slot = operand_->slot();
    if (!slot) return Expression::select(values, width, rows, arena);
    keep_if(rows, [&, column = values + *slot](uint32_t row) {
      return passes_(column[row * width], arena);
    });
  }

 private:
  ExpressionPtr operand_;
  Test passes_;
};

template <class Test>
ExpressionPtr make_predicate(ExpressionPtr operand, Test passes) {
  return std::make_unique<Predicate<Test>>(std::move(operand), std::move(passes));
}

class Logic final : public Condition {
 public:
  Logic(bool both, ExpressionPtr left, ExpressionPtr right)
      : both_(both), left_(std::move(left)), right_(std::move(right)) {}
  bool test(const Value* row, Arena& arena) override {
    return left_->test(row, arena) == both_ ? right_->test(row, arena) : !both_;
  }
  void select(const Value* values, size_t width, std::vector<uint32_t>& rows,
              Arena& arena) override {
    if (!both_) return Expression::select(values, width, rows, arena);
    left_->select(values, width, rows, arena);
    right_->select(values, width, rows, arena);
  }

 private:
  bool both_;
  ExpressionPtr left_;
  ExpressionPtr right_;
};

// Which outcomes of a comparison make it true.
struct Relation {
  bool less;
  bool equal;
  bool greater;

  explicit Relation(std::string_view symbol)
      : less(symbol[0] == '<' || symbol[0] == '!'),
        equal(symbol.size() == 2 && symbol[0] != '!'),
        greater(symbol[0] == '>' || symbol[0] == '!') {}

  bool holds(const Value& a, const Value& b) const {
    if (less == greater) {
      const bool same =
          a.is_string() && b.is_string() ? a.text() == b.text() : compare_values(a, b) == 0;
      return same == equal;
    }
    if (a.kind != b.kind || a.is_absent()) return false;
    const int order = compare_values(a, b);
    return order == 0 ? equal : (order < 0) == less;
  }
};

template <class Combine>
class Binary final : public Expression {
 public:
  Binary(ExpressionPtr left, ExpressionPtr right, Combine combine)
      : left_(std::move(left)), right_(std::move(right)), combine_(combine) {}
  Value evaluate(const Value* row, Arena& arena) override {
    return combine_(left_->evaluate(row, arena), right_->evaluate(row, arena), arena);
  }

 private:
  ExpressionPtr left_;
  ExpressionPtr right_;
  Combine combine_;
};

template <class Combine>
ExpressionPtr combine_both(ExpressionPtr left, ExpressionPtr right, Combine combine) {
  return std::make_unique<Binary<Combine>>(std::move(left), std::move(right), combine);
}

// Whether a value is a string that starts with `start`, or with `whole` is it. It has no branch
// that depends on the value.
class StringTest {
 public:
  StringTest(std::string_view start, bool whole) : start_(start), spare_(whole ? 0 : UINT32_MAX) {
    std::array<char, kHead> mask{};
    std::fill_n(mask.begin(), std::min(start.size(), kHead), '\xff');
    masks_ = std::bit_cast<Words>(mask);
    words_ = load<Words>(start_.data());
  }
  bool operator()(const Value& value) const {
    const size_t size = start_.size();
    const bool fits = value.is_string() & (value.size - size <= spare_);
    const auto [first, second] = load<Words>(fits ? value.data : start_.data());
    const bool starts =
        fits & ((((first ^ words_[0]) & masks_[0]) | ((second ^ words_[1]) & masks_[1])) == 0);
    return size <= kHead ? starts : starts && same_bytes(value.data, start_.data(), size);
  }

 private:
  using Words = std::array<uint64_t, 2>;
  static constexpr size_t kHead = sizeof(Words);
  Buffer start_;
  size_t spare_;  // How much longer the value may be.
  Words words_;
  Words masks_;
};

ExpressionPtr make_comparison(Relation relation, ExpressionPtr left, ExpressionPtr right) {
  const Value* literal = right->literal();
  if (literal != nullptr && literal->is_string() && relation.less == relation.greater) {
    return make_predicate(std::move(left),
                          [equal = relation.equal, is = StringTest(literal->text(), true)](
                              const Value& value, Arena& /*arena*/) { return is(value) == equal; });
  }
  if (literal != nullptr) {
    return make_predicate(std::move(left), [relation, literal, owner = std::move(right)](
                                               const Value& value, Arena& /*arena*/) {
      return relation.holds(value, *literal);
    });
  }
  return combine_both(std::move(left), std::move(right),
                      [relation](const Value& a, const Value& b, Arena& /*arena*/) {
                        return Value::boolean(relation.holds(a, b));
                      });
}

ExpressionPtr make_match(bool wanted, ExpressionPtr subject, std::string_view pattern) {
  Regex compiled(pattern, false);
  StringTest starts(compiled.prefix(), false);
  const auto slot = compiled.prefix().empty() || !wanted ? std::nullopt : subject->slot();
  ExpressionPtr match = make_predicate(
      std::move(subject),
      [wanted, regex = std::move(compiled)](const Value& value, Arena& arena) mutable {
        if (value.is_string()) return regex.search(value.text()) == wanted;
        return (!value.is_absent() && regex.search(text_of(value, arena))) == wanted;
      });
  if (!slot) return match;
  // Most records fail on the pattern's plain start, in a loop of its own.
  auto may_match = [starts = std::move(starts)](const Value& value, Arena& /*arena*/) {
    return !value.is_string() | starts(value);
  };
  return std::make_unique<Logic>(true, make_predicate(make_field(*slot), std::move(may_match)),
                                 std::move(match));
}

}  // namespace

ExpressionPtr make_literal(const Value& value) { return std::make_unique<Literal>(value); }

ExpressionPtr make_field(size_t slot) { return std::make_unique<FieldValue>(slot); }

ExpressionPtr make_not(ExpressionPtr operand) {
  return make_predicate(std::move(operand),
                        [](const Value& value, Arena& /*arena*/) { return !value.is_true(); });
}

ExpressionPtr make_binary(std::string_view symbol, ExpressionPtr left, ExpressionPtr right) {
  if (symbol == "&&" || symbol == "||") {
    return std::make_unique<Logic>(symbol == "&&", std::move(left), std::move(right));
  }
  if (symbol.ends_with('~')) return make_match(symbol == "=~", std::move(left), pattern_of(*right));
  if (symbol.find_first_of("<>=") != std::string_view::npos) {
    return make_comparison(Relation(symbol), std::move(left), std::move(right));
  }
  return combine_both(std::move(left), std::move(right),
                      [sign = symbol[0]](const Value& a, const Value& b, Arena& arena) {
                        return calculate(sign, a, b, arena);
                      });
}

std::string_view pattern_of(const Expression& expression) {
  const Value* pattern = expression.literal();
  if (pattern == nullptr || !pattern->is_string()) {
    throw UsageError("a regular expression must be a quoted string");
  }
  return pattern->text();
}

}  // namespace rp
