// A temporary directory.
#pragma once

#include <string>

namespace rp {

// It starts empty, and is removed with all that it holds.
class ScratchDirectory {
 public:
  // At `wanted`, replacing what a killed process left there; by default a new one in $TMPDIR.
  explicit ScratchDirectory(const std::string& wanted = "");
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  // Absolute.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// Removes a file, or a directory with all that it holds, as far as it can. Links are not followed.
void remove_tree(const std::string& path);

}  // namespace rp
