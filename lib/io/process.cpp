#include "io/process.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/report.h"
#include "base/utf8.h"

namespace rp {
namespace {

[[noreturn]] void become(const Launch& launch, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, launch.isolated ? SIGKILL : SIGTERM);
  if (getppid() != parent) _exit(1);
  if (launch.input != nullptr) dup2(launch.input->descriptor(), STDIN_FILENO);
  if (launch.output != nullptr) dup2(launch.output->descriptor(), STDOUT_FILENO);
  if (launch.errors != nullptr) dup2(launch.errors->descriptor(), STDERR_FILENO);
  if (launch.isolated) {
    setpgid(0, 0);
    closefrom(STDERR_FILENO + 1);
  }
  for (const auto& setting : launch.environment) {
    const bool has_value = setting.find('=') != std::string::npos;
    has_value ? putenv(const_cast<char*>(setting.c_str())) : unsetenv(setting.c_str());
  }
  std::vector<char*> words;
  words.reserve(launch.command.size() + 1);
  for (const auto& word : launch.command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0)
    execvp(words[0], words.data());
  const int code = errno;
  report("cannot run ", printable(launch.command[0]), ": ", std::strerror(code));
  _exit(code == ENOENT ? 127 : 126);
}

}  // namespace

std::string Exit::describe() const {
  if (timed_out) return "ran out of time";
  if (WIFEXITED(status)) return cat("exited with status ", WEXITSTATUS(status));
  return cat("was killed by signal ", WTERMSIG(status), " (", strsignal(WTERMSIG(status)), ")");
}

Process::Process(const Launch& launch) : isolated_(launch.isolated) {
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) throw_errno("cannot start a process");
  if (id_ == 0) become(launch, parent);
  if (isolated_) setpgid(id_, id_);
  handle_ = File(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)), "");
  if (descriptor() < 0) {
    const int code = errno;
    kill();
    throw_errno("cannot watch a process", code);
  }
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

std::string own_directory() { return parent_of(real_path("/proc/self/exe")); }

std::string shell_quoted(std::string_view word) {
  const auto plain = [](char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
           std::string_view("-_./,:+@=").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return cat('\'', join(split(word, '\''), "'\\''"), '\'');
}

}  // namespace rp
