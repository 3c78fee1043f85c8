#include "io/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/size.h"
#include "base/utf8.h"
#include "io/signals.h"

namespace rp {
namespace {

int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

template <class Call>
size_t transfer(const std::string& name, const Call& call) {
  const ssize_t done = TEMP_FAILURE_RETRY(call());
  if (done < 0) throw_errno(name);
  return done;
}

bool is_absent(int code) { return code == ENOENT || code == ENOTDIR; }

}  // namespace

Stamp Stamp::of(const struct stat& status) {
  return {static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::string& path, int flags, std::string_view name) {
  File file(-1, printable(name.empty() ? path : name));
  file.descriptor_ = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (file.descriptor_ < 0) throw_errno(file.name_);
  return file;
}

File File::standard(int descriptor, std::string name) {
  File file(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), std::move(name));
  if (file.descriptor_ < 0) throw_errno(file.name_);
  fcntl(file.descriptor_, F_SETPIPE_SZ, kMiB);
  return file;
}

File File::scratch() {
  File file(-1, cat("temporary file in ", temporary_directory(), " (set TMPDIR to move it)"));
  file.descriptor_ = ::open(temporary_directory().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (file.descriptor_ >= 0) return file;
  std::string path = temporary_directory() + "/ripplemake-XXXXXX";  // NFS needs a name.
  const Uninterrupted steps;
  file.descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (file.descriptor_ < 0) throw_errno(file.name_);
  unlink(path.c_str());
  return file;
}

struct stat File::status() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw_errno(name_);
  return status;
}

size_t File::read(char* to, size_t size) const {
  return transfer(name_, [&] { return ::read(descriptor_, to, size); });
}

size_t File::read_at(char* to, size_t size, uint64_t offset) const {
  return transfer(name_, [&] { return pread(descriptor_, to, size, static_cast<off_t>(offset)); });
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        transfer(name_, [&] { return ::write(descriptor_, bytes.data(), bytes.size()); }));
  }
}

void File::write_at(std::string_view bytes, uint64_t offset) const {
  for (size_t done = 0; done < bytes.size();) {
    done += transfer(name_, [&] {
      return pwrite(descriptor_, &bytes[done], bytes.size() - done,
                    static_cast<off_t>(offset + done));
    });
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_errno(name_);
}

std::optional<Stamp> stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Stamp::of(status);
}

bool is_directory(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::optional<std::string> read_file(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0 && is_absent(errno)) return std::nullopt;
  const File file = File::open(path, O_RDONLY);
  std::string text(file.status().st_size + 1, '\0');
  size_t size = 0;
  while (const size_t got = file.read(&text[size], text.size() - size)) {
    size += got;
    if (size == text.size()) text.resize(2 * size);
  }
  text.resize(size);
  return text;
}

void make_directories(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw_errno(printable(path), error.value());
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) == 0) return;
  const int code = errno;
  if (!is_absent(code)) throw_errno(printable(path), code);
}

Strings list_directory(const std::string& path) {
  Strings names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    names.push_back(entry.path().filename());
  }
  if (error && !is_absent(error.value())) throw_errno(printable(path), error.value());
  std::sort(names.begin(), names.end());
  return names;
}

std::string parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string join_path(std::string_view directory, std::string_view name) {
  if (directory.empty() || directory == "." || name.starts_with('/')) return std::string(name);
  return cat(directory, directory.ends_with('/') ? "" : "/", name);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  std::string real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) throw_errno(printable(path), error.value());
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return real;
}

std::string temporary_directory() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

}  // namespace rp
