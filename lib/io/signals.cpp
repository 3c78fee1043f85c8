#include "io/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>

namespace rp {
namespace {

// In this order a directory follows what it holds.
using Paths = std::set<std::string, std::greater<>>;

// These change only in uninterrupted steps, so the handler can read them. It may run during exit,
// so they are never destroyed.
Paths& on_signal = *new Paths;
Paths& on_failure = *new Paths;
std::mutex paths_mutex;

std::atomic<bool> deferring = false;
std::atomic<int> deferred = 0;
std::atomic<int> fatal = 0;  // The signal that acts once no thread is busy.
std::atomic<int> busy_threads = 0;
thread_local int depth = 0;

void remove_all(const Paths& paths) {
  for (const std::string& path : paths) {
    if (unlink(path.c_str()) != 0) rmdir(path.c_str());
  }
}

void tidy_and_die() {
  const int number = fatal;
  if (number != SIGPIPE) remove_all(on_failure);
  remove_all(on_signal);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

extern "C" void handle_signal(int number) {
  if (deferring && number != SIGPIPE) {
    deferred = number;
    return;
  }
  fatal = number;
  if (busy_threads == 0) tidy_and_die();
}

void install_handlers() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
      if (std::signal(number, handle_signal) == SIG_IGN) std::signal(number, SIG_IGN);
    }
    on_exit([](int status, void*) { status != 0 ? remove_all(on_failure) : void(); }, nullptr);
  });
}

void stop_being_busy() {
  if (--busy_threads == 0 && fatal != 0) tidy_and_die();
}

// The paths may be changed while one exists.
struct ChangingPaths {
  Uninterrupted steps;
  std::scoped_lock<std::mutex> lock{paths_mutex};
};

}  // namespace

Uninterrupted::Uninterrupted() {
  install_handlers();
  if (depth++ > 0) return;
  ++busy_threads;
  if (fatal == 0) return;
  stop_being_busy();
  while (true) pause();  // Another thread is about to end the process.
}

Uninterrupted::~Uninterrupted() {
  if (--depth == 0) stop_being_busy();
}

DeferredSignals::DeferredSignals() {
  install_handlers();
  deferring = true;
}

DeferredSignals::~DeferredSignals() {
  deferring = false;
  if (arrived()) handle_signal(deferred);
}

bool DeferredSignals::arrived() { return deferred != 0; }

void remove_on_signal(const std::string& path) {
  const ChangingPaths changing;
  on_signal.insert(path);
}

void keep_on_signal(const std::string& path) {
  const ChangingPaths changing;
  on_signal.erase(path);
}

void remove_on_failure(const std::string& path) {
  const ChangingPaths changing;
  on_failure.insert(path);
}

}  // namespace rp
