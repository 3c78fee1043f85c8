// Expressions over the fields of a record.
#pragma once

#include <memory>
#include <vector>

#include "record/field.h"

namespace rp {

// One object serves one thread; parse the text again for each.
class Expression {
 public:
  virtual ~Expression() = default;
  // `row` holds the values of the FieldSet given to the parser. New text goes in `arena`.
  virtual Value evaluate(const Value* row, Arena& arena) = 0;
  virtual bool test(const Value* row, Arena& arena) { return evaluate(row, arena).is_true(); }

  // Keeps those of `rows` that pass. Row r starts at values + r × width.
  virtual void select(const Value* values, size_t width, std::vector<uint32_t>& rows,
                      Arena& arena) {
    keep_if(rows, [&](uint32_t row) { return test(values + row * width, arena); });
  }

  // The value of a literal, or the slot of a field; operators use them to skip evaluate().
  virtual const Value* literal() const { return nullptr; }
  virtual std::optional<size_t> slot() const { return std::nullopt; }

 protected:
  template <class Test>
  static void keep_if(std::vector<uint32_t>& rows, const Test& passes) {
    size_t kept = 0;
    for (const uint32_t row : rows) {
      rows[kept] = row;
      kept += passes(row) ? 1 : 0;
    }
    rows.resize(kept);
  }
};
using ExpressionPtr = std::unique_ptr<Expression>;

// Adds the fields that `text` mentions to `fields`. Throws a UsageError that points at the mistake.
ExpressionPtr parse_expression(std::string_view text, FieldSet& fields);

}  // namespace rp
