// The files that go with a job of a pipeline. docs/stage-directory.md specifies them.
#pragma once

#include "io/output.h"
#include "scan/tally.h"

namespace rp {

// `list` is the path of a job's list of inputs, N.job; the others lie beside it.
struct JobFiles {
  std::string list;

  std::string record() const { return beside("done"); }
  std::string rejects() const { return beside("rejects"); }
  std::string failure() const { return beside("failed"); }
  std::string beside(std::string_view extension) const {
    return cat(std::string_view(list).substr(0, list.rfind('.')), '.', extension);
  }
};

// Written after a job's outputs. An output counts only while it matches its record.
struct JobRecord {
  std::vector<Written> outputs;
  Tally tally;
  int64_t started = 0;  // Microseconds since 1970.
  int64_t elapsed = 0;
  uint64_t peak_memory = 0;
  std::string host;

  // Nothing if the file is absent or damaged.
  static std::optional<JobRecord> load(const JobFiles& files);
  // From the text of such a file. Its paths stay relative to the run directory.
  static std::optional<JobRecord> parse(const std::string& text);
  void save(const JobFiles& files) const;
};

// Why a job failed.
struct JobFailure {
  enum Cause { kOther, kInputChanged, kProgramFailed };
  std::string message;
  Cause cause = kOther;

  static std::optional<JobFailure> load(const JobFiles& files);
  void save(const JobFiles& files) const;
};

}  // namespace rp
