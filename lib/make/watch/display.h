// A run's progress on standard error: a bar on a terminal, and elsewhere a line now and then.
#pragma once

#include "make/watch/bar.h"
#include "make/watch/progress.h"

namespace rp {

class Display : public Bar {
 public:
  Display(const Pipeline& pipeline, bool silent);

  // When show() is next wanted, in microseconds from the run's start.
  int64_t due() const { return due_; }
  void show(const Progress& progress, int64_t now);

 private:
  const Pipeline& pipeline_;
  int64_t due_;
  int64_t next_line_;
};

}  // namespace rp
