// The fields that a command asks its input for.
#pragma once

#include <optional>
#include <span>

#include "base/arena.h"
#include "base/text.h"
#include "record/value.h"

namespace rp {

// The name of the input that a record came from.
constexpr std::string_view kFileField = "_file";

// One part of `geo.country` or `tags[0]`.
struct PathStep {
  std::string key;
  std::optional<size_t> index;
};

// How much a command depends on a field; each level includes those before it.
enum class Need {
  kOptional,   // No record needs to have it.
  kMentioned,  // If no record has it, that is a warning.
  kRequired,   // If no record has it, that is an error.
  kNumeric,    // A record in which it is neither a number nor absent is malformed.
};

struct Field {
  std::string name;            // A top-level key of exactly this name wins over `path`.
  std::vector<PathStep> path;  // Empty if the name is only a key.
  Need need = Need::kMentioned;
};

// A decoded record is a row of values, one for each field of the set, by slot.
class FieldSet {
 public:
  // Returns the field's slot. Backticks around the name are dropped.
  size_t add(std::string_view name, Need need);
  std::optional<size_t> slot_of(std::string_view name) const;

  size_t size() const { return fields_.size(); }
  const Field& operator[](size_t slot) const { return fields_[slot]; }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::vector<Field> fields_;
};

// Follows `path` into an array or object. Missing if it leads nowhere.
Value descend(Value value, std::span<const PathStep> path, Arena& arena);

// Splits at the commas that are not between backticks.
Strings split_field_list(std::string_view list);

}  // namespace rp
