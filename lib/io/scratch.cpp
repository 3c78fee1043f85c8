#include "io/scratch.h"

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "io/file.h"

namespace rp {

ScratchDirectory::ScratchDirectory(const std::string& wanted) : path_(wanted) {
  if (wanted.empty()) {
    path_ = join_path(temporary_directory(), "ripplemake-XXXXXX");
    if (mkdtemp(path_.data()) == nullptr) throw_errno(temporary_directory());
  } else if (mkdir(path_.c_str(), 0700) != 0) {
    std::filesystem::remove_all(path_);
    make_directories(path_);
  }
  path_ = std::filesystem::absolute(path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace rp
