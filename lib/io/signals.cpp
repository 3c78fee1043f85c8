#include "io/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace rp {
namespace {

std::array<std::atomic<const char*>, 1024> doomed;

void replace(const char* from, const char* to) {
  for (auto& slot : doomed) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

std::atomic<bool> deferring = false;
std::atomic<int> deferred = 0;

extern "C" void tidy_and_die(int number) {
  if (deferring && number != SIGPIPE) {
    deferred = number;
    return;
  }
  for (const auto& slot : doomed) {
    if (const char* path = slot.load(); path != nullptr && unlink(path) != 0) rmdir(path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void install_handler() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
      if (std::signal(number, tidy_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
    }
  });
}

}  // namespace

DeferredSignals::DeferredSignals() {
  install_handler();
  deferring = true;
}

DeferredSignals::~DeferredSignals() {
  deferring = false;
  if (arrived()) tidy_and_die(deferred);
}

bool DeferredSignals::arrived() { return deferred != 0; }

void remove_on_signal(const std::string& path) {
  install_handler();
  replace(nullptr, path.c_str());
}

void keep_on_signal(const std::string& path) { replace(path.c_str(), nullptr); }

}  // namespace rp
