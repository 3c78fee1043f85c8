// What the options of rp-xform ask for. Each thread has its own.
#pragma once

#include "base/options.h"
#include "record/expression.h"

namespace rp {

class Reshaping {
 public:
  // Where a value comes from: a slot of the input's row, or an earlier expression.
  struct Origin {
    bool computed = false;
    size_t index = 0;
  };
  // A field that is written, or changed.
  struct Target {
    Field field;
    std::string label;             // `"name":`
    std::optional<Origin> origin;  // Nothing if it is removed.
    std::string replaces;          // The field whose place it takes, if it was renamed.
    size_t slot = 0;               // Of a change: the input's own field of this name.
  };

  // Adds what it reads to `fields`. Throws UsageError.
  Reshaping(const Options& options, FieldSet& fields);

  // With the option fields: all that is written.
  const std::vector<Target>& chosen() const { return chosen_; }
  // Without: how a record differs from the input. No two have the same name.
  const std::vector<Target>& changes() const { return changes_; }

  // Evaluates the expressions for a row. value() then tells about that row.
  void compute(const Value* row, Arena& arena) {
    row_ = row;
    for (Formula& formula : formulas_) {
      for (size_t i = 0; i < formula.origins.size(); ++i)
        formula.row[i] = value(formula.origins[i]);
      formula.result = formula.expression->evaluate(formula.row.data(), arena);
      if (formula.result.kind == Kind::kMissing) formula.result = Value::null();
    }
  }
  const Value& value(Origin origin) const {
    return origin.computed ? formulas_[origin.index].result : row_[origin.index];
  }

 private:
  struct Formula {
    ExpressionPtr expression;
    std::vector<Origin> origins;  // By the expression's own slots.
    std::vector<Value> row;
    Value result;
  };

  void set(std::string_view assignment);
  void rename(std::string_view pair);
  // The field as the steps so far have left it.
  Origin resolve(const Field& field, Need need);
  Target& change(const Field& field, std::optional<Origin> origin);

  FieldSet& fields_;
  std::vector<Formula> formulas_;
  std::vector<Target> chosen_;
  std::vector<Target> changes_;
  const Value* row_ = nullptr;
};

}  // namespace rp
