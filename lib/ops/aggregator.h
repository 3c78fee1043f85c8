// What rp-collate computes for each group. A new one is a struct and a row in aggregator.cpp.
#pragma once

#include "base/binary.h"
#include "ops/entry.h"
#include "scan/sieve.h"

namespace rp {

// Its state for a group lies `offset` bytes into that group's memory.
class Aggregator {
 public:
  virtual ~Aggregator() = default;

  virtual size_t state_size() const = 0;
  virtual void create(char* group) const = 0;
  virtual void destroy(char* group) const = 0;
  // Adds each kept row to the payload of its entry. Returns the bytes of heap that this took.
  virtual size_t add(std::span<KeyedEntry* const> groups, const Sieve& sieve) const = 0;

  virtual void save(const char* group, Buffer& out) const = 0;
  // Adds a saved state. If `place` is given, it stands for the positions saved in that state.
  virtual void merge(char* group, BinaryReader& saved, const Position* place) const = 0;

  // One that needs every distinct value of its field does not hold them. They are keys of their
  // own, which can spill, and it sees them in order, each with its count, after the last merge.
  virtual bool needs_values() const = 0;
  virtual void see(char* group, std::string_view encoded_value, uint64_t count) const = 0;

  virtual void finish(const char* group, Buffer& json) const = 0;

  std::string name;  // Of its field in the output.
  std::optional<size_t> slot;
  size_t offset = 0;
};

// From `[name=]aggregator[,arguments]`. Throws UsageError.
std::unique_ptr<Aggregator> parse_aggregator(std::string_view spec, FieldSet& fields);

}  // namespace rp
