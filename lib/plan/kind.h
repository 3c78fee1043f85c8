// The kinds of pipeline entry. A new one is a file in kinds/ and a row in kind.cpp.
#pragma once

#include "plan/pipeline.h"

namespace rp {

class Planner;
struct Stream;

enum class ParameterType { kText, kTexts, kCount, kSeconds, kSize, kFlag, kFlagOrTexts };

struct Parameter {
  std::string key;  // In the pipeline file.
  ParameterType type;
  std::string option = key;  // In Entry::parameters. Keys that share it are synonyms.
};
using Parameters = std::vector<Parameter>;

// How an entry's result depends on the files that its records come in.
enum class Reach {
  kRecord,  // It works record by record.
  kFile,    // It can tell one file from another.
  kAll,     // It sees all records as one sequence.
};

struct EntryKind {
  std::string_view name;
  std::string_view alias;
  // Raise it when the same parameters and input come to give other bytes.
  uint64_t version = 1;
  Reach reach = Reach::kRecord;
  Parameters parameters;
  bool takes_any_parameter = false;

  // Finds mistakes that show without any data. Throws UsageError.
  void (*check)(const Entry& entry) = nullptr;
  // Adds the entry's jobs, and returns what the next entry reads.
  Stream (*plan)(Planner& planner, const Entry& entry, Stream input) = nullptr;
};

extern const EntryKind kParse;
extern const EntryKind kGrep;
extern const EntryKind kCollate;
extern const EntryKind kTop;
extern const EntryKind kXform;
extern const EntryKind kJoin;
extern const EntryKind kUniq;
extern const EntryKind kSplit;
extern const EntryKind kCombine;
extern const EntryKind kPivot;
extern const EntryKind kSort;
extern const EntryKind kMatch;
extern const EntryKind kMap;
extern const EntryKind kInitiate;
extern const EntryKind kApplication;

const std::vector<const EntryKind*>& entry_kinds();

// What any entry may carry, apart from the reader's options.
const Parameters& common_parameters();
// The reader's options, spelled with underscores.
const Parameters& reading_parameters();
// What only the top level may carry.
const Parameters& pipeline_parameters();
// Keys that are accepted anywhere, and that change no result.
const Strings& inert_keys();

}  // namespace rp
