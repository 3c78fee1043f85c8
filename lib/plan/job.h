// A plan: the static list of jobs that makes a pipeline's results. Make and Lambda both run it.
#pragma once

#include "format/format.h"
#include "plan/catalog.h"

namespace rp {

// What one output of a job is called: <bin>/<file>-<last>.<extension> in its run directory.
struct OutputName {
  size_t bin = 1;
  size_t file = 1;
  bool last = true;
  std::string extension;

  std::string relative_path() const {
    return cat(bin, '/', file, '-', last ? 1 : 0, '.', extension);
  }
};

// Something that a job reads: an input, a range of one, or another job's output.
struct Slice {
  Input* input = nullptr;
  std::optional<Range> range;
  uint64_t head_size = 0;
  size_t job = 0;  // Without an input: indexes into Plan::jobs and that job's outputs.
  size_t output = 0;

  // It is file `number` of `count` in a family, whose jobs share a run directory.
  Digest family;
  size_t number = 1;
  size_t count = 1;
  size_t bin = 1;

  uint64_t weight = 0;  // The size of the inputs behind it.
  int64_t first_seen = 0;
  std::string_view
      source;  // The user's name for what it came from; empty if that is several files.
  const Format* format = nullptr;  // Null for an input: its name or the reader's options tell.
  std::shared_ptr<const struct Binding> binding;  // Set by a map.

  Digest fingerprint() const;
};
using Slices = std::vector<Slice>;

// A file or a tree that a job reads by its path: an application, a bucket, a lookup table.
struct Resource {
  std::string path;  // Relative to the pipeline's directory, or absolute.
  Digest content;
  Digest stamps;  // digest_of_stamps() when it was hashed. It has a meaning on this machine only.
};

// An option whose value is `prefix` followed by the path of a stage file.
struct SideInput {
  std::string option;
  std::string prefix;
  Slice slice;
};

// What a map gives each job after it: a parameter that holds a path.
struct Binding {
  std::string parameter;
  std::string item;                      // The name of the map's item.
  std::optional<Resource> resource;      // The path is this one's, ...
  std::optional<Slice> stage_file;       // ... or this one's.
  std::shared_ptr<const Binding> outer;  // That of an earlier map.
};

// One command line, less its inputs and outputs.
struct Task {
  std::string program;
  Options options;  // These count in the fingerprint, ...
  Options tuning;   // ... and these cannot change the output.
  std::vector<SideInput> sides;
  std::vector<Resource> resources;
  uint64_t memory_size = 0;  // In MiB; 0 if the pipeline does not say.
  bool sees_names = false;   // The names of its inputs can reach its output.
  bool skippable = false;    // If it fails, the pipeline is planned again without it.
  bool guessed = false;      // The pipeline does not say what format its output has.
};

struct Job {
  size_t stage = 0;
  Digest nonce;  // Of its run directory.
  int64_t timestamp = 0;
  size_t number = 1;  // In its run directory.
  Task task;
  Slices inputs;
  std::vector<OutputName> outputs;
  std::vector<size_t> needs;  // The jobs that must end first; all come before it in the plan.

  Digest id() const;
};

// A job that parses records, and whose input it is. Inputs with the same contents share one job,
// but each has its Reading.
struct Reading {
  size_t job = 0;
  Slices inputs;
};

// A file for the user: stage files joined in order, in the format that its extension names.
struct Result {
  std::string path;
  Slices slices;
  const Format* format = nullptr;
  Options reading;  // What else the reader needs for those files.

  // With `per_input`: the directory that mirrors the inputs, and the input that this is made of.
  std::string directory;
  std::string source;

  Digest fingerprint() const;
};

struct Plan {
  std::vector<Job> jobs;
  std::vector<Reading> readings;
  std::vector<Result> results;
  std::vector<Slices> stage_outputs;  // By stage: the files that hold its records, if it is stored.
};

}  // namespace rp
