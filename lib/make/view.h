// What a stage directory remembers about one way of running a pipeline: one (pipeline, DATA,
// RESULT).
#pragma once

#include <set>

#include "plan/stage_directory.h"

namespace rp {

struct Published {
  Digest fingerprint;  // Of the Result; zero while it is only about to be written.
  Written file;
  bool among_data = false;  // It lay inside the data of the run that wrote it.
  std::string directory;    // These two as in Result.
  std::string source;
};

struct View {
  std::string pipeline;  // Its path from the stage directory.
  std::map<size_t, Digest> salts;
  std::set<RunName> runs;                    // Those of its latest plan.
  std::map<std::string, Published> results;  // By path from the pipeline's directory.

  // Nothing if the file is absent or damaged.
  static std::optional<View> load(const std::string& path);
  // Writes nothing if the file says the same.
  void save(const std::string& path) const;
};

// All views of a stage directory, by path.
std::map<std::string, View> load_views(const StageDirectory& stages);

}  // namespace rp
