#include "io/walk.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <memory>

#include "base/binary.h"
#include "base/parallel.h"
#include "base/utf8.h"

namespace rp {
namespace {

class Walker {
 public:
  Walker(size_t threads, const Wanted& wanted) : threads_(threads), wanted_(wanted) {}

  void visit(const std::string& path, const struct stat& status) {
    if (S_ISREG(status.st_mode)) files.push_back({path, Stamp::of(status)});
    if (!S_ISDIR(status.st_mode)) return;
    const std::pair identity(status.st_dev, status.st_ino);
    if (std::find(above_.begin(), above_.end(), identity) != above_.end()) {
      throw Error(printable(path), ": a symbolic link leads back to a directory above it");
    }
    above_.push_back(identity);
    for (const Child& child : children(path)) {
      if (child.error == 0 && S_ISDIR(child.status.st_mode)) {
        if (!wanted_ || wanted_(child.path, true)) visit(child.path, child.status);
      } else if (!wanted_ || wanted_(child.path, false)) {
        if (child.error != 0) throw_errno(printable(child.path), child.error);
        visit(child.path, child.status);
      }
    }
    above_.pop_back();
  }

  FoundFiles files;

 private:
  struct Child {
    std::string path;
    struct stat status {};
    int error = 0;
  };

  std::vector<Child> children(const std::string& path) const {
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
    if (!directory) throw_errno(printable(path));
    std::vector<Child> found;
    for (errno = 0; const dirent* entry = readdir(directory.get()); errno = 0) {
      if (entry->d_name == kStageMarker && above_.size() > 1) return {};
      if (!is_hidden_or_backup(entry->d_name)) found.push_back({join_path(path, entry->d_name)});
    }
    if (errno != 0) throw_errno(printable(path));
    constexpr size_t kBatch = 256;
    for_each_parallel((found.size() + kBatch - 1) / kBatch, threads_, [&](size_t batch) {
      for (size_t i = batch * kBatch; i < std::min(found.size(), (batch + 1) * kBatch); ++i) {
        examine(dirfd(directory.get()), found[i]);
      }
    });
    return found;
  }

  // A file that has vanished since it was listed is left with no type, and so is skipped.
  static void examine(int directory, Child& child) {
    const char* name = base_name(child.path).data();
    if (fstatat(directory, name, &child.status, 0) == 0) return;
    const int code = errno;
    if (code != ENOENT || fstatat(directory, name, &child.status, AT_SYMLINK_NOFOLLOW) == 0)
      child.error = code;
  }

  size_t threads_;
  const Wanted& wanted_;
  std::vector<std::pair<dev_t, ino_t>> above_;
};

}  // namespace

bool is_hidden_or_backup(std::string_view name) {
  constexpr std::string_view kLitter[] = {"Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__",
                                          "lost+found"};
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         name.ends_with(".bak") || name.ends_with(".swp") ||
         (name.size() > 1 && name.starts_with('#') && name.ends_with('#')) ||
         std::find(std::begin(kLitter), std::end(kLitter), name) != std::end(kLitter);
}

FoundFiles walk(const std::string& root, size_t threads, const Wanted& wanted) {
  struct stat status {};
  if (stat(root.c_str(), &status) != 0) throw_errno(printable(root));
  Walker walker(threads, wanted);
  walker.visit(root, status);
  std::sort(walker.files.begin(), walker.files.end(),
            [](const FoundFile& a, const FoundFile& b) { return a.path < b.path; });
  return std::move(walker.files);
}

Digest digest_of_stamps(const FoundFiles& files) {
  Digest all;
  for (const auto& [path, stamp] : files)
    all = digest_of(all, path, stamp.size, stamp.inode, stamp.changed);
  return all;
}

}  // namespace rp
