// What reading found, and the verdict on it. A pipeline adds up the tallies of a stage's jobs
// before it judges, so that the verdict does not depend on how the data was cut.
#pragma once

#include <map>
#include <vector>

#include "base/text.h"

namespace rp {

struct Counts {
  uint64_t bytes = 0;
  uint64_t kept = 0;
  uint64_t filtered = 0;
  uint64_t set_aside = 0;
  uint64_t unmatched = 0;  // In a join. They are among those kept or filtered.

  uint64_t read() const { return kept + filtered + set_aside; }
  Counts& operator+=(const Counts& more);
};

// Says how many records matched nothing.
std::string describe_unmatched(const Counts& counts);

// About one piece. Its lines count from its own start.
struct PieceTally {
  uint64_t lines = 0;
  uint64_t parsed = 0;
  uint64_t set_aside = 0;
  uint64_t first_line = 0;  // Of the first record set aside, counted from 1.
  std::string first_reason;

  // Adds the piece that follows this one in its file.
  void extend(const PieceTally& next);
};

// Which of the fields that a command names were in no record.
struct FieldReport {
  uint64_t records = 0;
  std::map<std::string, bool> unseen;  // Whether each is required.
  Strings seen;                        // Some of the names that records do have.

  // For fields of a table that hold numbers, a value that looks like one but is text.
  std::map<std::string, std::string> lookalikes;

  void note_seen(std::string_view name);
  void merge(const FieldReport& other);
};

struct Tally {
  Counts counts;
  FieldReport fields;
  std::map<size_t, PieceTally> pieces;  // Only the slices, and those with something set aside.
};

// The tally of a whole file, under its name.
using FileTallies = std::vector<std::pair<std::string, PieceTally>>;

// Throws Error for a file in which nothing parses and for a required field that no record has,
// unless only part of the data was read. Returns the warnings.
Strings judge(const FieldReport& fields, const FileTallies& files, bool whole_input);

}  // namespace rp
