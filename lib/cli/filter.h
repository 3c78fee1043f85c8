// What the filters share: their inputs, their output, and their duties as jobs of a pipeline.
#pragma once

#include "cli/command.h"
#include "scan/job_record.h"
#include "scan/reader.h"

namespace rp {

class Filter {
 public:
  explicit Filter(Arguments& arguments);

  // A command may take operands and add options until it asks for the reader.
  Options& options;
  Strings& operands;

  Reader& reader();
  // Standard output or -o, for data in `format`. It is committed when the command has succeeded.
  // Throws UsageError if the name of -o stands for another format.
  Output& output(const Format& format = kJsonLines);
  // The same, for the reader's own records.
  Output& records() { return output(reader().output_format()); }

  // Takes the operands after "--" away from the inputs.
  Strings take_operands_after_dashes();
  // Reports files that the command has written: in a job's record, or else as lines of output.
  void list(const std::vector<Written>& files);

  // Commits the output and, in a job, writes its record.
  void finish();
  // In a job, leaves the reason for the pipeline.
  void fail(const JobFailure& failure) const;

 private:
  Pieces pieces() const;
  void check_guards() const;

  std::optional<JobFiles> job_;
  size_t before_dashes_;
  JobRecord record_;
  std::optional<Reader> reader_;
  std::optional<Output> output_;
};

// Like run_command(), with the options of every filter added.
int run_filter(Command command, int argc, char** argv, const std::function<void(Filter&)>& body);

}  // namespace rp
