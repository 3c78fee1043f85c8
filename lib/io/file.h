// Open files and paths. All reads and writes of the toolkit go through File.
#pragma once

#include <sys/stat.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

namespace rp {

// What stat says about a file's identity and age. While it stays the same, so do the contents.
struct Stamp {
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified = 0;  // Nanoseconds since 1970.
  int64_t changed = 0;

  static Stamp of(const struct stat& status);
  auto operator<=>(const Stamp&) const = default;
};

// A file descriptor, with the name that its errors carry.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  // `flags` are those of open(2). Descriptors are not inherited by child processes.
  static File open(const std::string& path, int flags, std::string_view name = "");
  // A copy of a standard stream. A pipe is enlarged.
  static File standard(int descriptor, std::string name);
  // A file without a name in $TMPDIR, which is gone once it is closed.
  static File scratch();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  struct stat status() const;

  // These return 0 only at the end of the file.
  size_t read(char* to, size_t size) const;
  size_t read_at(char* to, size_t size, uint64_t offset) const;

  void write(std::string_view bytes) const;
  void write_at(std::string_view bytes, uint64_t offset) const;
  // Unlike the destructor, reports a failure.
  void close();

 private:
  int descriptor_ = -1;
  std::string name_;
};

// The stamp of a regular file; nothing if there is none at `path`.
std::optional<Stamp> stamp_of(const std::string& path);
bool is_directory(const std::string& path);

// The contents of a file; nothing if it does not exist.
std::optional<std::string> read_file(const std::string& path);

void make_directories(const std::string& path);
// Removes a file if it exists.
void remove_file(const std::string& path);
// The names in a directory, sorted; none if it does not exist.
Strings list_directory(const std::string& path);

// "." for a bare name.
std::string parent_of(std::string_view path);
std::string_view base_name(std::string_view path);
// `name` inside `directory`, unless it is absolute.
std::string join_path(std::string_view directory, std::string_view name);
// Absolute, with the symbolic links of its existing part resolved.
std::string real_path(const std::string& path);
std::string temporary_directory();

}  // namespace rp
