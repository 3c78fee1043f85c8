// Keys for sorting and grouping, spelled `field`, `field=-`, `field=n`, `field=-l`.
#pragma once

#include "record/field.h"
#include "record/order.h"

namespace rp {

struct KeyPart {
  enum class Type { kAsIs, kNumeric, kLexical };
  std::string name;
  size_t slot = 0;
  Direction direction = Direction::kAscending;
  Type type = Type::kAsIs;
};

class Key {
 public:
  Key() = default;
  // Each of `specs` is one key or several with commas between. Adds them to `fields`.
  Key(const Strings& specs, FieldSet& fields);

  // Makes every part sort highest first, for a top list.
  Key& highest_first();
  // Makes null and missing one key, as they are in a group.
  Key& for_grouping();

  // Appends the encoded key of a row. `arena` holds converted values.
  void encode(const Value* row, Arena& arena, Buffer& out) const {
    for (const KeyPart& part : parts_) {
      const Value& value = row[part.slot];
      if (part.type == KeyPart::Type::kAsIs && value.kind != Kind::kMissing) {
        encode_value(out, value, part.direction);
      } else {
        encode_value(out, convert(value, part.type, arena), part.direction);
      }
    }
  }

  const std::vector<KeyPart>& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }

 private:
  Value convert(const Value& value, KeyPart::Type type, Arena& arena) const;

  std::vector<KeyPart> parts_;
  bool missing_is_null_ = false;
};

}  // namespace rp
