// Preloaded into the rp-* commands, this counts the calls that change a file system, and at a
// chosen one fills the disk or waits for the test. All processes of a run share the file $RP_TRAP.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// As in trap.py.
struct Trap {
  std::atomic<int> calls;
  int first_failing;
  int last_failing;
  int pausing;
  std::atomic<int> paused;  // The id of the process that waits, until the test clears it.
  int nfs;                  // Unnamed files are refused: 1 at relative paths, 2 everywhere.
};

Trap* trap = nullptr;

[[gnu::constructor]] void attach() {
  const char* path = std::getenv("RP_TRAP");
  if (path == nullptr || std::strncmp(program_invocation_short_name, "rp-", 3) != 0) return;
  const int file = open(path, O_RDWR);
  void* shared = mmap(nullptr, sizeof(Trap), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) std::abort();
  close(file);
  trap = static_cast<Trap*>(shared);
}

// Counts a call, and tells whether it finds the disk full.
bool is_full() {
  if (trap == nullptr) return false;
  const int call = ++trap->calls;
  if (call == trap->pausing) {
    for (trap->paused = getpid(); trap->paused != 0;) usleep(200);
  }
  if (call < trap->first_failing || call > trap->last_failing) return false;
  errno = ENOSPC;
  return true;
}

// Removing needs no room, but is a moment to wait at.
void count_removal() {
  if (trap != nullptr && trap->pausing != 0) is_full();
}

bool is_written(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
         (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

bool is_full(int file) { return trap != nullptr && is_written(file) && is_full(); }

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

extern "C" {

int open(const char* path, int flags, ...) {
  const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  if (!unnamed && (flags & O_CREAT) == 0) return REAL(open)(path, flags);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  if (unnamed && trap != nullptr && trap->nfs > (path[0] == '/' ? 1 : 0)) {
    errno = EOPNOTSUPP;
    return -1;
  }
  return is_full() ? -1 : REAL(open)(path, flags, mode);
}

// A file system that writes late reports a full disk here.
int close(int file) {
  const bool full = is_full(file);
  const int closed = REAL(close)(file);
  if (full) errno = ENOSPC;
  return full ? -1 : closed;
}

ssize_t write(int file, const void* bytes, size_t size) {
  return is_full(file) ? -1 : REAL(write)(file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  return is_full(file) ? -1 : REAL(pwrite)(file, bytes, size, at);
}
ssize_t sendfile(int to, int from, off_t* at, size_t size) noexcept {
  return is_full(to) ? -1 : REAL(sendfile)(to, from, at, size);
}
ssize_t copy_file_range(int from, off_t* read_at, int to, off_t* at, size_t size, unsigned flags) {
  return is_full(to) ? -1 : REAL(copy_file_range)(from, read_at, to, at, size, flags);
}
int mkdir(const char* path, mode_t mode) noexcept {
  return access(path, F_OK) != 0 && is_full() ? -1 : REAL(mkdir)(path, mode);
}
char* mkdtemp(char* path) noexcept { return is_full() ? nullptr : REAL(mkdtemp)(path); }
int mkostemp(char* path, int flags) { return is_full() ? -1 : REAL(mkostemp)(path, flags); }
int link(const char* from, const char* to) noexcept {
  return is_full() ? -1 : REAL(link)(from, to);
}
int linkat(int here, const char* from, int there, const char* to, int flags) noexcept {
  return is_full() ? -1 : REAL(linkat)(here, from, there, to, flags);
}
int rename(const char* from, const char* to) noexcept {
  return is_full() ? -1 : REAL(rename)(from, to);
}
int unlink(const char* path) noexcept {
  count_removal();
  return static_cast<int>(syscall(SYS_unlinkat, AT_FDCWD, path, 0));
}
int rmdir(const char* path) noexcept {
  count_removal();
  return static_cast<int>(syscall(SYS_unlinkat, AT_FDCWD, path, AT_REMOVEDIR));
}

}  // extern "C"
