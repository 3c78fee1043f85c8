// What FASTA and FASTQ share.
#pragma once

#include <array>

#include "format/line_based.h"

namespace rp {

// The fields of a sequence. Self provides sequence(), length() and, if it has five, quality(), each
// for the text of a record after its title line.
template <class Self, size_t kFields>
class SequenceDecoder : public Decoder {
 public:
  explicit SequenceDecoder(const Request& request) {
    for (size_t field = 0; field < kFields; ++field) {
      if (const auto slot = request.fields.slot_of(kNames[field]))
        wanted_.emplace_back(field, *slot);
    }
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    for (size_t field = 0; field < kFields; ++field) {
      members.push_back({kNames[field], read(field, row.text, arena)});
    }
  }

 protected:
  void add(std::string_view record, uint32_t line, Batch& batch) {
    Value* row = batch.start_row();
    for (const auto& [field, slot] : wanted_) row[slot] = read(field, record, batch.arena);
    batch.add_row(record, line);
  }

  TextRepair repair_;

 private:
  enum Name : size_t { kId, kDescription, kSequence, kLength };
  static constexpr std::array<std::string_view, 5> kNames = {"id", "description", "sequence",
                                                             "length", "quality"};

  Value read(size_t field, std::string_view record, Arena& arena) const {
    const size_t feed = std::min(record.find('\n'), record.size());
    const std::string_view body = record.substr(std::min(feed + 1, record.size()));
    if (field == kSequence) return Value::string(repair_(Self::sequence(body, arena), arena));
    if (field == kLength) return Value::integer(Self::length(body));
    if constexpr (kFields > kLength + 1) {
      if (field > kLength) return Value::string(Self::quality(body, arena));
    }
    const std::string_view title = repair_(trim(record.substr(1, feed - 1)), arena);
    const size_t space = std::find_if(title.begin(), title.end(), is_space) - title.begin();
    if (field == kId) return Value::string(title.substr(0, space));
    return space == title.size() ? Value::null() : Value::string(trim(title.substr(space)));
  }

  std::vector<std::pair<size_t, size_t>> wanted_;  // A field's number, and its slot.
};

}  // namespace rp
