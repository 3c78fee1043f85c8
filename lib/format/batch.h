// A block of records, decoded.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "record/value.h"

namespace rp {

// Lines count from 0 at the start of the block.
struct Row {
  std::string_view text;  // The record's own bytes, without its last line end.
  uint32_t line;
};

struct Reject {
  uint32_t line;
  std::string reason;
  std::string text;
  bool pardonable = true;  // False if not even --bad skip may set it aside.
  bool junk = true;        // False if it is a well-formed record with an unusable value.
};

class Batch {
 public:
  void reset(size_t width) {
    width_ = width;
    rows.clear();
    rejects.clear();
    arena.clear();
    lines = 0;
    left_out = {};
  }

  // The values of the next row, all missing. Fill them in, then call add_row() or reject().
  Value* start_row() {
    const size_t start = rows.size() * width_;
    if (start + width_ >= values_.size()) values_.resize(2 * (start + width_) + 1);
    Value* row = &values_[start];
    for (size_t slot = 0; slot < width_; ++slot) row[slot] = missing_;
    return row;
  }
  void add_row(std::string_view text, uint32_t line) { rows.push_back({text, line}); }
  [[gnu::noinline]] Reject& reject(std::string_view text, uint32_t line, std::string_view reason) {
    return rejects.emplace_back(Reject{line, std::string(reason), std::string(text)});
  }

  size_t width() const { return width_; }
  Value* values(size_t row) { return values_.data() + row * width_; }
  const Value* values(size_t row) const { return values_.data() + row * width_; }

  std::vector<Row> rows;
  std::vector<Reject> rejects;
  uint32_t lines = 0;         // Line ends in the block.
  Arena arena;                // Text that is not in the block, such as decoded strings.
  std::string_view left_out;  // What the block holds that is data but no record, in the plural.

 private:
  size_t width_ = 0;
  std::vector<Value> values_;
  Value missing_;  // Copying it takes two stores, where setting each member takes five.
};

}  // namespace rp
