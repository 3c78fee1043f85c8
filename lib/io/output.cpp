#include "io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "base/utf8.h"
#include "io/signals.h"
#include "io/temporary.h"

namespace rp {
namespace {

// Replacing the file behind one of these would lose what the shell's `>>` meant to keep.
bool names_descriptor(std::string_view path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/");
}

}  // namespace

Output::Output(std::string path, OutputMode mode) : path_(std::move(path)) {
  if (mode.hashed) hasher_.emplace();
  if (path_ == "-") {
    file_ = File::standard(STDOUT_FILENO, "standard output");
    return;
  }
  if (!mode.verbatim) compressor_ = make_compressor(compression_named(path_));
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || names_descriptor(path_))) {  // Cannot be replaced.
    file_ = File::open(path_, O_WRONLY | O_APPEND);
    return;
  }
  target_ = exists ? real_path(path_) : path_;
  if (!exists) make_directories(parent_of(target_));
  open_unnamed();
  if (exists) fchmod(file_.descriptor(), old.st_mode & 0777);  // A private file stays private.
}

// A file without a name leaves nothing behind even after kill -9. NFS has none.
void Output::open_unnamed() {
  const int unnamed = open(parent_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (unnamed >= 0) {
    file_ = File(unnamed, printable(path_));
    return;
  }
  const std::string name = temporary_name(target_);
  const Uninterrupted steps;
  file_ = File::open(name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, path_);
  temporary_ = name;
  remove_on_signal(temporary_);
}

Output::~Output() {
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  keep_on_signal(temporary_);
}

void Output::write(std::string_view bytes) {
  if (!compressor_) return write_stored(bytes);
  compressor_->write(bytes, false, [this](std::string_view packed) { write_stored(packed); });
}

void Output::write_stored(std::string_view bytes) {
  if (hasher_) hasher_->update(bytes);
  file_.write(bytes);
}

// Links the unnamed file: at the target if that is free, else under a name to rename from.
void Output::give_name() {
  const std::string self = cat("/proc/self/fd/", file_.descriptor());
  const auto link_as = [&](const std::string& name) {
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link_as(target_)) return;
  temporary_ = temporary_name(target_);
  unlink(temporary_.c_str());
  if (!link_as(temporary_)) throw_errno(file_.name());
}

Written Output::commit() {
  if (compressor_) {
    compressor_->write("", true, [this](std::string_view packed) { write_stored(packed); });
  }
  // Closing can fail, so it comes before naming. A second descriptor keeps an unnamed file alive.
  File written = std::move(file_);
  const bool unnamed = !target_.empty() && temporary_.empty();
  if (unnamed) file_ = File::standard(written.descriptor(), written.name());
  const Stamp complete = Stamp::of(written.status());
  written.close();
  const Uninterrupted steps;
  if (unnamed) give_name();
  if (!temporary_.empty()) {
    if (rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno(written.name());
    keep_on_signal(temporary_);
    temporary_.clear();
  }
  Stamp stamp = stamp_of(target_).value_or(Stamp());
  // Naming moves only the ctime, so another's write since then does not get into the stamp.
  if (unnamed) stamp = {complete.size, complete.inode, complete.modified, stamp.changed};
  file_ = File();
  return {path_, stamp, hasher_ ? hasher_->take() : Digest()};
}

bool share_file(const std::string& source, const std::string& path) {
  struct stat own {};
  struct stat old {};
  const bool exists = lstat(path.c_str(), &old) == 0;
  if (stat(source.c_str(), &own) != 0 || own.st_nlink != 1) return false;
  if (exists && old.st_mode != own.st_mode) return false;  // A link, a device or a private file.
  make_directories(parent_of(path));
  const std::string name = exists ? temporary_name(path) : path;
  const Uninterrupted steps;
  if (link(source.c_str(), name.c_str()) != 0) return false;
  if (!exists || rename(name.c_str(), path.c_str()) == 0) return true;
  unlink(name.c_str());
  return false;
}

void write_file(const std::string& path, std::string_view bytes) {
  Output output(path, {.verbatim = true});
  output.write(bytes);
  output.commit();
}

}  // namespace rp
