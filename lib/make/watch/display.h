// A run's progress on standard error: a bar on a terminal, and elsewhere a line now and then.
#pragma once

#include "make/watch/progress.h"

namespace rp {

class Display {
 public:
  Display(const Pipeline& pipeline, bool silent);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() { erase(); }

  // When show() is next wanted, in microseconds from the run's start.
  int64_t due() const { return due_; }
  void show(const Progress& progress, int64_t now);
  // Writes whole lines above the bar.
  void say(std::string_view lines);
  void erase();

 private:
  std::string bar(const Progress& progress, int64_t now) const;

  const Pipeline& pipeline_;
  bool terminal_;
  int64_t due_;
  int64_t next_line_;
  std::string drawn_;
};

}  // namespace rp
