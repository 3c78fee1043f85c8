// Tidying up when SIGINT, SIGTERM, SIGHUP or SIGPIPE ends the process.
#pragma once

#include <string>

namespace rp {

// The file or empty directory is removed if a signal ends the process. `path` must stay unchanged,
// at its address, until it is passed to keep_on_signal.
void remove_on_signal(const std::string& path);
void keep_on_signal(const std::string& path);

// While one exists, SIGINT, SIGTERM and SIGHUP are only noted. Its destructor then lets them act.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
  static bool arrived();
};

}  // namespace rp
