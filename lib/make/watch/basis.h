// What a run went by: its inputs, applications and parameters. That of the last successful run is
// kept beside its view, so that `make why` can tell what has changed since.
#pragma once

#include "make/workspace.h"

namespace rp {

// The failures of the jobs that a run has left out, by their ids.
using LeftOut = std::map<Digest, std::string>;

struct Basis {
  struct Contents {
    Digest digest;
    uint64_t size = 0;
  };
  using Files = std::map<std::string, Contents>;
  using Values = std::map<std::string, Strings>;  // By their keys in the pipeline file.
  struct Stage {
    std::string name;
    Values values;
  };

  std::string version;  // Of the toolkit.
  LeftOut left_out;
  Values settings;
  std::vector<Stage> stages;
  Files resources;
  Files inputs;

  static Basis of(const Workspace& workspace, const Plan& plan);
  // Nothing if the file is absent, damaged or of another format.
  static std::optional<Basis> load(const Workspace& workspace);
  // Writes nothing if the file says the same.
  static void save(const Workspace& workspace, const Plan& plan, const LeftOut& left_out);
};

// For Workspace::plan().
std::set<Digest> ids_of(const LeftOut& left_out);

}  // namespace rp
