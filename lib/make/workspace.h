// A pipeline with its data and its stage directory: what every command on a pipeline starts from.
#pragma once

#include "make/view.h"
#include "plan/planner.h"

namespace rp {

// The variables of `make`. Paths are relative to the current directory, which holds the pipeline.
struct Variables {
  std::string pipeline = "pipeline.json";
  std::string data;  // Empty keeps the pipeline's own.
  std::string result;
  std::string work = "stages";
  size_t threads = 1;
};

enum class Access {
  kLook,    // Nothing is written, and nothing waited for.
  kChange,  // Waits for the stage directory's lock. Child processes share it.
};

class Workspace {
 public:
  Workspace(const Variables& variables, Access access);

  // Looks at the data as it is now, and plans. The plan lasts until the next call.
  const Plan& plan(const std::set<Digest>& skipped = {},
                   const std::function<void(Planner&)>& inspect = nullptr);
  // Gives stage `stage` and those after it new fingerprints from now on.
  void force(size_t stage);
  // Saves the catalog, and notes the plan as this view's latest, so that its files are kept.
  void commit_plan();
  void save_view() const { view.save(view_path()); }

  // The inputs of the last plan.
  const std::vector<Input*>& inputs() const { return inputs_; }
  // Whether a path, which need not exist, is inside the data directory of the last plan.
  bool is_among_data(const std::string& path) const;
  size_t root_size() const { return root_size_; }  // As in FoundInputs.
  Catalog& catalog();                              // Of the last plan.
  // The path of one of this view's own files, such as "view" or "catalog".
  std::string own_file(std::string_view extension) const;
  std::string view_path() const { return own_file("view"); }

  const Variables variables;
  const Access access;
  const Pipeline pipeline;
  StageDirectory stages;
  View view;

 private:
  Strings never_inputs() const;
  void check_results() const;
  void check_overwrites_no_data() const;
  void name_left_out(const Strings& paths) const;

  File lock_;
  std::string view_name_;
  std::string data_directory_;
  std::optional<Catalog> catalog_;
  std::vector<Input*> inputs_;
  size_t root_size_ = 0;
  Plan plan_;
};

// Takes the lock of a stage directory, making that if needed. Says so if it has to wait.
File lock_stage_directory(const StageDirectory& stages);

// The path of a pipeline file as views record it.
std::string pipeline_identity(const std::string& pipeline, const StageDirectory& stages);

}  // namespace rp
