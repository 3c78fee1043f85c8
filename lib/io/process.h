// Child processes.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>

#include "io/file.h"

namespace rp {

struct Launch {
  Strings command;      // The program is looked up in PATH.
  Strings environment;  // NAME=value sets a variable, and NAME alone unsets it.
  std::string directory;
  const File* input = nullptr;  // Null keeps the parent's stream.
  const File* output = nullptr;
  const File* errors = nullptr;
  // It leads a process group of its own, which ends with it, and inherits no other descriptor.
  bool isolated = false;
};

// How a process ended.
struct Exit {
  int status = 0;  // As wait(2) gives it.
  bool timed_out = false;

  bool ok() const { return status == 0 && !timed_out; }
  // "exited with status 3", "was killed by signal 9 (Killed)".
  std::string describe() const;
};

// A child never outlives its Process, nor the process that started it.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Becomes readable when it has ended.
  int descriptor() const { return handle_.descriptor(); }
  // Nothing if it is still running after this many seconds.
  std::optional<Exit> wait_for(double seconds);
  Exit wait();
  // Kills it, and waits.
  Exit kill();

 private:
  pid_t id_ = -1;
  bool isolated_;
  File handle_;
  File lifeline_;
};

// The value of an environment variable; empty if it is not set.
std::string environment(const std::string& name);

// The directory of the running program.
std::string own_directory();

// The words that run a shell command. Like make, it spares the shell where that has nothing to do.
Strings shell_command(const std::string& text);

// `word` as one word of a shell command.
std::string shell_quoted(std::string_view word);

}  // namespace rp
