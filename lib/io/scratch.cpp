#include "io/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/utf8.h"
#include "io/file.h"
#include "io/signals.h"

namespace rp {
namespace {

// Unlike std::filesystem::remove_all, it enters the read-only directories that programs leave.
void remove_entry(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0 || errno != EISDIR) return;
  if (unlinkat(parent, name, AT_REMOVEDIR) == 0) return;
  if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) != 0)
    fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  const int inside = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR* directory = fdopendir(inside);
  if (directory == nullptr) return void(close(inside));
  while (const dirent* entry = readdir(directory)) {
    const std::string_view inner = entry->d_name;
    if (inner != "." && inner != "..") remove_entry(inside, entry->d_name);
  }
  closedir(directory);
  unlinkat(parent, name, AT_REMOVEDIR);
}

}  // namespace

void remove_tree(const std::string& path) { remove_entry(AT_FDCWD, path.c_str()); }

ScratchDirectory::ScratchDirectory(const std::string& wanted) : path_(wanted) {
  const Uninterrupted steps;
  if (wanted.empty()) {
    path_ = join_path(temporary_directory(), "ripplemake-XXXXXX");
    if (mkdtemp(path_.data()) == nullptr) throw_errno(temporary_directory());
  } else if (mkdir(path_.c_str(), 0700) != 0) {
    remove_tree(path_);
    make_directories(parent_of(path_));
    if (mkdir(path_.c_str(), 0700) != 0) throw_errno(printable(path_));
  }
  path_ = std::filesystem::absolute(path_);
  remove_on_signal(path_);
}

ScratchDirectory::~ScratchDirectory() {
  const Uninterrupted steps;
  remove_tree(path_);
  keep_on_signal(path_);
}

}  // namespace rp
