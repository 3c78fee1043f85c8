#include "ops/grouping.h"

#include <algorithm>

#include "base/utf8.h"

namespace rp {

Grouping::Grouping(const Options& options, FieldSet& fields) : key(options.all("key"), fields) {
  key.for_grouping();
  Strings specs = options.all("aggregate");
  if (specs.empty()) specs.emplace_back("count");
  signature = cat("ripplemake partial 1 ", digest_of(options.all("key"), specs).hex(), '\n');

  Strings names;
  for (const KeyPart& part : key.parts()) names.push_back(part.name);
  for (const auto& spec : specs) {
    Aggregator& aggregator = *aggregators.emplace_back(parse_aggregator(spec, fields));
    aggregator.offset = group_size;
    group_size += aggregator.state_size();
    names.push_back(aggregator.name);
    const size_t slot = aggregator.slot.value_or(0);
    if (aggregator.needs_values() && std::count(listed.begin(), listed.end(), slot) == 0) {
      listed.push_back(slot);
    }
  }
  if (listed.size() > UINT8_MAX) throw UsageError("dcount and perc take at most 255 fields");
  if (!listed.empty()) group_size += sizeof(uint64_t);

  for (const auto& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) {
      throw UsageError("two output fields are named '", name, "'; name an aggregate with NAME=");
    }
    labels_.push_back(cat(labels_.empty() ? '{' : ',', json_string(name), ':'));
  }
}

void Grouping::append_result(std::string_view encoded_key, const char* group, Buffer& out) const {
  auto label = labels_.begin();
  BinaryReader values(encoded_key);
  for (const KeyPart& part : key.parts()) {
    out.append(*label++);
    decode_value(values, part.direction, out);
  }
  for (const auto& aggregator : aggregators) {
    out.append(*label++);
    aggregator->finish(group, out);
  }
  out.append("}\n");
}

}  // namespace rp
