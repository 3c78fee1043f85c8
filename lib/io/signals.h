// Tidying up when SIGINT, SIGTERM, SIGHUP or SIGPIPE ends the process.
#pragma once

#include <string>

namespace rp {

// The file or empty directory is removed if a signal ends the process before keep_on_signal.
void remove_on_signal(const std::string& path);
void keep_on_signal(const std::string& path);

// The file is removed unless the process succeeds, or only loses its reader: it is one of several
// that are of no use apart.
void remove_on_failure(const std::string& path);

// Makes a few quick steps one, such as creating a file and noting its name: a signal acts before
// them or after them, whichever thread it reaches.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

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
