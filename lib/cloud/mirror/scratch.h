// A temporary directory.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "io/file.h"

namespace rp::cloud {

// It is removed with all that it holds.
class ScratchDirectory {
 public:
  ScratchDirectory() : path_(join_path(temporary_directory(), "ripplemake-XXXXXX")) {
    if (mkdtemp(path_.data()) == nullptr) throw_errno(temporary_directory());
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace rp::cloud
