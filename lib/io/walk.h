// Listing the files of a tree.
#pragma once

#include <functional>

#include "base/hash.h"
#include "io/file.h"

namespace rp {

// A directory that holds an entry of this name is a stage directory.
constexpr std::string_view kStageMarker = ".ripplemake";

struct FoundFile {
  std::string path;
  Stamp stamp;
};
using FoundFiles = std::vector<FoundFile>;

// Hidden files, and what editors and file managers leave behind.
bool is_hidden_or_backup(std::string_view name);

// The regular files at or below `root`, ordered by path. Links are followed; a broken link and a
// loop are errors. Below the root it skips hidden and backup names, stage directories, and what
// `wanted(path, is_directory)` refuses.
using Wanted = std::function<bool(const std::string&, bool)>;
FoundFiles walk(const std::string& root, size_t threads = 1, const Wanted& wanted = nullptr);

// Changes whenever one of the files does, or the list.
Digest digest_of_stamps(const FoundFiles& files);

}  // namespace rp
