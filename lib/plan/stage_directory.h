// Where a plan's files are, and the commands that make them. docs/stage-directory.md has the
// format.
#pragma once

#include "plan/job.h"
#include "scan/job_record.h"

namespace rp {

// <stage>/<timestamp>-<nonce>, in parts.
struct RunName {
  size_t stage = 0;
  std::string nonce;  // 16 hexadecimal digits.

  static RunName of(const Job& job);
  // Nothing unless the two are the names of a stage's directory and of a run directory in it.
  static std::optional<RunName> parse(std::string_view stage, std::string_view run);
  auto operator<=>(const RunName&) const = default;
};

class StageDirectory {
 public:
  static constexpr uint64_t kFormatVersion = 1;

  // Lists the run directories that exist. Throws Error if the directory is of a later format.
  explicit StageDirectory(std::string root);

  const std::string& root() const { return root_; }
  // The same run directories, as they would be named below another root.
  StageDirectory moved_to(std::string root) const;
  // Where the toolkit keeps its own files: the catalogs, the views and the lock.
  std::string private_path(std::string_view name) const;
  // Makes the directory, and marks it with its format.
  void create() const;
  // Lists the run directories again.
  void refresh();
  // Paths below the root of those found; a nonce can have several.
  const std::multimap<RunName, std::string>& runs() const { return found_; }

  // Below the root: the existing directory with the job's nonce, or else a new name.
  std::string run_of(const Job& job);
  JobFiles files_of(const Job& job);
  std::string path_of(const Job& job, size_t output);
  // A slice as a job's list names it. With `by_source`, a stage file goes by what it came from.
  Piece piece_of(const Plan& plan, const Slice& slice, bool by_source = false);

  Pieces inputs_of(const Plan& plan, const Job& job);
  // The job's command line. It reads its inputs from files_of(job).list.
  Strings command_of(const Plan& plan, const Job& job, size_t threads = 1);

 private:
  std::string root_;
  std::multimap<RunName, std::string> found_;
  std::map<RunName, std::string> named_;
};

}  // namespace rp
