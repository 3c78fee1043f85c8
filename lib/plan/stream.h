// What flows from one entry to the next while a pipeline is planned.
#pragma once

#include "plan/job.h"
#include "plan/pipeline.h"

namespace rp {

// What a map's winner will be, for the entries after a match.
struct Choice {
  std::string parameter;
  Resource directory;
  Slice winner;  // The output of the match.
};

struct Stream {
  Slices slices;  // By bin, then in the order of the inputs.

  // How the next job must read them. Parse and grep entries only add to this.
  Options reading;
  bool made_json = false;  // The slices are JSON lines that a built-in function made.
  uint64_t chunk_size = 0;
  std::optional<std::pair<size_t, CutRule>>
      split;  // A split entry's stage and rule, not yet applied.

  bool merged = false;      // Its files no longer tell which input a record is from.
  bool file_field = false;  // Its records have a `_file` of their own.

  Strings sorted_by;          // Each slice is sorted by these keys.
  std::vector<size_t> after;  // Jobs that must end before it is read.
  std::optional<Resource> map_directory;
  std::vector<Choice> choices;

  // If `origin` is set, the slices are its pivots. If `pivots` is, they were handed on.
  std::shared_ptr<const Stream> origin;
  std::optional<Slice> pivots;
  Strings pivot_keys;
  size_t bins = 1;

  bool has_pending_work() const { return reading.has("where") || reading.has("parse"); }
  bool is_stored() const;

  // The format in which a slice is read.
  const Format& format_of(const Slice& slice) const;
  // The format of the records that a command passes on. Throws if the slices are of several.
  const Format& record_format() const;

  // Its records, as files that a job has written.
  Stream rewritten_as(Slices files) const;
  // New files in `format`, which keep only what was chosen earlier.
  Stream replaced_by(Slices files, const Format& format) const;
};

// Whether it is CSV or TSV. The records of one such file all have the same fields.
bool is_table(const Format& format);

// Only the options that say what format a file has, and how it is spelled.
Options format_part(const Options& reading);

}  // namespace rp
