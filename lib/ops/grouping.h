// What a collation groups by and computes, and the memory that one group needs for it.
#pragma once

#include "ops/aggregator.h"
#include "record/key.h"

namespace rp {

// In a table or a run, a group is an entry under its key. Right after it come the distinct values
// of each of `listed`, as entries of their own: the group's key, the number of the list from 1 and
// the value, with a count as the payload.
class Grouping {
 public:
  // From --key and --aggregate. Throws UsageError.
  Grouping(const Options& options, FieldSet& fields);

  void create(char* group) const {
    for (const auto& aggregator : aggregators) aggregator->create(group);
  }
  void destroy(char* group) const {
    for (const auto& aggregator : aggregators) aggregator->destroy(group);
  }
  void save(const char* group, Buffer& out) const {
    for (const auto& aggregator : aggregators) aggregator->save(group, out);
  }
  // Appends the group's record as a line of JSON.
  void append_result(std::string_view encoded_key, const char* group, Buffer& out) const;

  Key key;
  std::vector<std::unique_ptr<Aggregator>> aggregators;
  std::vector<size_t> listed;  // Slots.
  size_t group_size = 0;       // With lists, larger than a count: that tells the entries apart.
  std::string signature;       // The first line of a partial result.

 private:
  Strings labels_;  // What stands before each value of a result: `{"path":`, `,"count":`.
};

}  // namespace rp
