// Turns a pipeline and the catalog of its inputs into a plan. The kinds of entry build on this.
#pragma once

#include <set>

#include "plan/kind.h"
#include "plan/stream.h"

namespace rp {

struct PlanRequest {
  const Pipeline& pipeline;
  Catalog& catalog;
  std::vector<Input*> inputs;
  size_t root_size = 0;            // As in FoundInputs.
  std::map<size_t, Digest> salts;  // By the first stage that each is for.
  std::set<Digest> skipped;        // The ids of skippable jobs that have failed.
  // Called when all entries are planned, to look at their streams; with `per_input`, for each.
  std::function<void(Planner&)> inspect;
};

// Throws a UsageError with the entry's place, and what Catalog throws.
Plan make_plan(const PlanRequest& request);

// The inputs of one job.
using Unit = Slices;

// A task, and what the planner must know to name its outputs.
struct Step {
  Task task;
  std::string extension;
  bool reads_records = true;  // Its tally is the stage's; false for a merge.
  size_t bins = 0;            // If set, it writes one file in each of this many bins, ...
  size_t files = 0;           // ... or this many files.
};

class Planner {
 public:
  explicit Planner(const PlanRequest& request) : request_(request) {}
  Plan run();

  const Pipeline& pipeline() const { return request_.pipeline; }
  const Stream& stream_of_stage(size_t stage) const { return streams_.at(stage); }
  // Hashes a file or a tree. One that does not exist has contents of its own.
  const Resource& resource(const std::string& path);
  // All of an input.
  Slices slices_of(const std::vector<Input*>& inputs) const;
  std::vector<Input*> catalog_tree(const std::string& path);

  // A step that runs `program` on the records of `stream`, and writes files of `format`.
  Step step(const Entry& entry, std::string_view program, const Stream& stream,
            std::string_view extension) const;

  // Folds the entry's own reader options into those that are pending.
  Stream with_reading(const Entry& entry, Stream stream);
  // Applies a pending split: one slice for each chunk. The chunks of a file are numbered in one
  // family, unless `appendable`: then each has its own, which outlasts an append.
  void apply_split(Stream& stream, bool appendable = false);
  // Whether a later entry can tell how this one's records are spread over files.
  bool boundaries_matter(const Entry& entry) const;
  // One unit for each job. Large inputs are cut and small ones packed, as far as `entry` allows.
  // If the jobs' output is read again in the records' own format, say `rewritten`: tables then
  // share a job only if their columns are equal, since a column that one lacks would come back as
  // null.
  std::vector<Unit> units(const Entry& entry, Stream& stream, bool rewritten = false);
  // Whether an input is worth a job of its own, which no change to its neighbours reruns.
  static bool stands_alone(const Slice& slice, const Stream& stream);

  // Adds a job, unless an equal one is planned, and returns its outputs. With a `place` it shares
  // the run directory of that family; else a unit of one slice continues that slice's family.
  Slices add_job(const Entry& entry, const Step& step, const Stream& stream, const Unit& unit,
                 const Slice* place = nullptr);
  // One job for each unit.
  Slices add_jobs(const Entry& entry, const Step& step, const Stream& stream,
                  const std::vector<Unit>& units);
  // Merges neighbours with `merge` until at most `fan_in` slices are left.
  Slices merge_down(const Entry& entry, const Step& merge, Slices slices, size_t fan_in = kFanIn);
  // Does the stream's pending work, and stores its records as this entry's stage.
  Stream store(const Entry& entry, Stream stream);

  static constexpr size_t kFanIn = 64;

 private:
  void plan_inputs(const std::vector<Input*>& inputs);
  void plan_entry(const Entry& entry, const Input* only_input);
  void add_result(const Entry& entry, const Stream& stream, const Input* only_input);
  Slices cut(const Slice& slice, const Stream& stream, const CutRule& rule, bool one_family);
  std::vector<Digest> meaning(const Entry& entry, const Step& step, uint64_t reader_version) const;

  const PlanRequest& request_;
  Plan plan_;
  std::vector<Stream> streams_;  // By stage.
  std::map<Digest, size_t> job_ids_;
  std::map<std::string, Resource> resources_;
};

// Throws past the limit of a plan. Whatever multiplies slices asks before it makes them.
void check_job_count(uint64_t count);
// Whether any of these options names the field `_file`.
bool mentions_file(const Options& options);
// Those of an entry's parameters, as options of its command.
Options pick(const Entry& entry, const Strings& names);

}  // namespace rp
