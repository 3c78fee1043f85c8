// A run as the functions read it: a graph of its jobs, and an order that says how to do each.
#pragma once

#include "cloud/mirror/run_keys.h"
#include "cloud/mirror/stored_job.h"

namespace rp::cloud {

// Where an order's command finds the stage files.
constexpr std::string_view kScratchStages = "stages";

// A file that a job's command reads.
struct Need {
  enum class Kind {
    kRanges,      // Of an input. The command checks what it reads.
    kResource,    // All of a file of stage 0.
    kExecutable,  // The same, made executable.
    kProgram,     // From the package.
    kStored,      // A stage file from before this run.
    kAwaited,     // Output number `output` of this run's job number `job`.
  };
  Kind kind;
  std::string path;  // Relative to where the command runs.
  Object object;
  std::vector<Range> ranges;
  size_t job = 0;
  size_t output = 0;
};

struct Order {
  Strings command;
  std::string record_key;  // Its N.done, below kScratchStages.
  std::string list;        // The text of its N.job.
  std::vector<Need> needs;

  static Order read(std::string_view bytes);
  void write(Buffer& out) const;
};

struct Graph {
  struct Node {
    std::string function;  // Its name in Lambda.
    std::vector<size_t> after;
    Range order;                 // Within the run's orders.
    std::vector<size_t> before;  // Set by link().
  };

  std::string run;
  std::string package;  // The digest of the only package that may run it.
  Location log;
  std::vector<Node> nodes;

  void link();
  // Its arrival triggers the function of the first job that waits for it.
  Mark done(size_t job) const;
  // Where a failed job's standard error goes, below `log`.
  std::string log_key(size_t job) const { return cat(run, '/', job, ".log"); }

  static Graph read(std::string_view bytes);
  std::string bytes() const;
};

}  // namespace rp::cloud
