// This side of the mirror, and what push and pull have in common.
#pragma once

#include "cloud/mirror/index.h"
#include "make/workspace.h"

namespace rp::cloud {

struct MirrorSettings {
  bool sources = true;  // Stage 0 too.
  bool remove = false;  // What the other side lacks.
  bool verify = false;
  bool overwrite = false;
  bool dry_run = false;  // Print what would be done.
  TransferSettings transfers;
};

// How much there is to move.
struct Amount {
  size_t files = 0;  // Of stage 0.
  size_t jobs = 0;
  uint64_t bytes = 0;

  bool empty() const { return files == 0 && jobs == 0; }
  std::string describe() const {
    return cat(counted(files, "file"), " and ", counted(jobs, "job"), " (", describe_size(bytes),
               ')');
  }
};

struct LocalSource {
  StoredSource stored;
  const Input* input;
};
using LocalSources = std::map<std::string, LocalSource>;  // By normal_path().

// The pipeline file, and every file that the workspace's last plan reads.
LocalSources local_sources(Workspace& workspace);

// Those in a directory, by their paths within it; or the file at `path`, by the empty name.
std::map<std::string, StoredSource> sources_below(const LocalSources& sources,
                                                  const std::string& path);

// The keys of the records in a stage directory, by identity.
std::map<std::string, std::string> local_jobs(const StageDirectory& stages);
// Whether a job's record is here, and the files that it describes.
bool is_whole(const JobFiles& files, bool with_outputs = true);

// Without "./" and doubled slashes.
std::string normal_path(const std::string& path);

}  // namespace rp::cloud
