#include "io/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/buffer.h"
#include "base/error.h"
#include "base/report.h"
#include "base/size.h"
#include "base/utf8.h"

namespace rp {
namespace {

// Words as exec takes them.
std::vector<char*> pointers_to(const Strings& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const auto& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Strings environment_with(const Strings& changes) {
  Strings all;
  for (char** variable = environ; *variable != nullptr; ++variable) all.emplace_back(*variable);
  for (const auto& change : changes) {
    const std::string name = change.substr(0, change.find('=')) + '=';
    std::erase_if(all, [&](const std::string& variable) { return variable.starts_with(name); });
    if (change.starts_with(name)) all.push_back(change);
  }
  return all;
}

// The child shares its parent's memory until it has become the program, which spares copying the
// page tables. So all is prepared here, and it makes only system calls.
struct Birth {
  const Launch& launch;
  std::vector<char*> words;
  std::vector<char*> variables;
  pid_t parent = getpid();
  int lifeline = -1;
  int error = 0;
};

constexpr int kLifeline = 19;  // Above the descriptors that shell scripts use.

[[gnu::no_sanitize_address]] int become(void* argument) {
  Birth& birth = *static_cast<Birth*>(argument);
  const Launch& launch = birth.launch;
  prctl(PR_SET_PDEATHSIG, launch.isolated ? SIGKILL : SIGTERM);
  if (getppid() != birth.parent) return 1;
  if (launch.input != nullptr) dup2(launch.input->descriptor(), STDIN_FILENO);
  if (launch.output != nullptr) dup2(launch.output->descriptor(), STDOUT_FILENO);
  if (launch.errors != nullptr) dup2(launch.errors->descriptor(), STDERR_FILENO);
  if (launch.isolated) {
    setpgid(0, 0);
    // The kernel kills the whole group when the lifeline's other end closes, as on kill -9.
    dup2(birth.lifeline, kLifeline);
    fcntl(kLifeline, F_SETFD, 0);
    fcntl(kLifeline, F_SETOWN, -getpid());
    fcntl(kLifeline, F_SETSIG, SIGKILL);
    fcntl(kLifeline, F_SETFL, O_ASYNC);
    close_range(STDERR_FILENO + 1, kLifeline - 1, 0);
    closefrom(kLifeline + 1);
  }
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0) {
    execvpe(birth.words[0], birth.words.data(), birth.variables.data());
  }
  birth.error = errno;
  return birth.error == ENOENT ? 127 : 126;
}

}  // namespace

std::string Exit::describe() const {
  if (timed_out) return "ran out of time";
  if (WIFEXITED(status)) return cat("exited with status ", WEXITSTATUS(status));
  return cat("was killed by signal ", WTERMSIG(status), " (", strsignal(WTERMSIG(status)), ")");
}

Process::Process(const Launch& launch) : isolated_(launch.isolated) {
  const Strings environment = environment_with(launch.environment);
  Birth birth{launch, pointers_to(launch.command), pointers_to(environment)};
  File far_end;
  if (isolated_) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("pipe");
    far_end = File(birth.lifeline = ends[0], "pipe");
    lifeline_ = File(ends[1], "pipe");
  }
  const size_t stack_size = 64 * kKiB + birth.words.size() * sizeof(char*);
  const Bytes stack = allocate_bytes(stack_size);
  int handle = -1;
  id_ = clone(become, stack.get() + stack_size / 16 * 16,
              CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &birth, &handle);
  if (id_ < 0) throw_errno("cannot start a process");
  handle_ = File(handle, "child process");
  if (birth.error == 0) return;
  const std::string message =
      cat("cannot run ", printable(launch.command[0]), ": ", std::strerror(birth.error));
  launch.errors != nullptr ? launch.errors->write(message + '\n') : report(message);
}

Process::~Process() {
  if (id_ > 0) kill();
}

std::optional<Exit> Process::wait_for(double seconds) {
  pollfd ended{descriptor(), POLLIN, 0};
  const auto milliseconds =
      static_cast<int>(std::min<double>(std::ceil(seconds * 1000), INT32_MAX));
  if (poll(&ended, 1, milliseconds) <= 0) return std::nullopt;
  return wait();
}

Exit Process::wait() {
  // Its id stays reserved until it is reaped, so its group is ended in between.
  siginfo_t ignored{};
  TEMP_FAILURE_RETRY(waitid(P_PID, id_, &ignored, WEXITED | WNOWAIT));
  if (isolated_) ::kill(-id_, SIGKILL);
  Exit exit;
  TEMP_FAILURE_RETRY(waitpid(id_, &exit.status, 0));
  id_ = -1;
  return exit;
}

Exit Process::kill() {
  ::kill(id_, SIGKILL);
  return wait();
}

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::string own_directory() { return parent_of(real_path("/proc/self/exe")); }

Strings shell_command(const std::string& text) {
  Strings words = split(trim(text), ' ');
  std::erase(words, "");
  // The shell's own versions of these differ from the programs.
  constexpr std::string_view kBuiltIn[] = {"",     "echo", "printf",  "kill", "pwd", "test",
                                           "time", "cd",   "command", "read", "wait"};
  const bool plain =
      !words.empty() && words[0].find_first_of("=/") == std::string::npos &&
      std::ranges::count(kBuiltIn, words[0]) == 0 &&
      std::ranges::all_of(words, [](const auto& word) { return shell_quoted(word) == word; });
  const char* path = plain ? std::getenv("PATH") : nullptr;
  for (const auto& directory : split(path != nullptr ? path : "", ':')) {
    if (directory.starts_with('/') && stamp_of(join_path(directory, words[0]))) return words;
  }
  return {"/bin/sh", "-c", text};
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
           std::string_view("-_./,:+@=").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return cat('\'', join(split(word, '\''), "'\\''"), '\'');
}

}  // namespace rp
