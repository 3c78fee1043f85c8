// The lookup file of a join: a hash table while it fits in memory, and else a sorted run.
#pragma once

#include <atomic>

#include "base/options.h"
#include "ops/backlog.h"
#include "ops/key_table.h"
#include "record/key.h"

namespace rp {

// Each of format_options() again, for the lookup file: --with-format, --with-encoding and so on.
const OptionSpecs& lookup_options();

// The key of one side of a join.
class JoinKey {
 public:
  enum Side { kInput, kLookup };
  // By the options key and as-text. Throws UsageError.
  JoinKey(const Options& options, Side side, FieldSet& fields);

  // Appends nothing if a part is null or missing: such a key matches none.
  void encode(const Value* row, Arena& arena, Buffer& out) const {
    for (const KeyPart& part : key_.parts()) {
      if (row[part.slot].is_absent()) return;
    }
    key_.encode(row, arena, out);
  }

  // Notes which parts of a row's key are numbers, and which spell one as text. From any thread.
  void note_numbers(const Value* row);
  // The name of a part in which this side has numbers of one sort, and `other` only of the other.
  std::optional<std::string> clash_with(const JoinKey& other) const;

  const std::vector<KeyPart>& parts() const { return key_.parts(); }

 private:
  enum Sort : uint8_t { kAsNumber = 1, kAsText = 2 };

  Key key_;
  std::vector<std::atomic<uint8_t>> sorts_;  // By part.
};

// A row is a record's members, each as two counted strings: its name, and `"name":value`.
class Lookup {
 public:
  // Reads the file of the option with. Throws UsageError and Error.
  explicit Lookup(const Options& options);

  // The rows of one key are a list, in the order of the file.
  struct Row {
    const Row* next;
    size_t size;
    std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), size}; }
  };

  const JoinKey& key() const { return *key_; }
  // The names of all fields; nothing if they are many, or if a FieldSet would misread one.
  const std::optional<Strings>& names() const { return names_; }
  bool in_memory() const { return !spilled_; }
  // Whether the matches of a block of records are sure to fit in memory.
  bool has_few_rows_for_each_key() const { return few_; }

  // In memory: sets rows[i] to the first row of keys[i], or null. Any thread may call it.
  void find(const KeyBatch& keys, std::vector<const Row*>& rows) const;
  // Not in memory: all rows by key.
  RunPtr sorted() { return spilled_->sorted(); }

 private:
  void read(const Options& options);
  void add(const KeyBatch& keys, const std::vector<std::string_view>& rows);
  void note_names(std::string_view row);
  void spill();

  std::optional<JoinKey> key_;
  uint64_t memory_ = 0;
  KeyTable table_;
  Arena rows_;
  std::vector<KeyedEntry*> found_;
  std::unique_ptr<PairSorter> spilled_;
  std::optional<Strings> names_ = Strings();
  bool few_ = true;
};

}  // namespace rp
