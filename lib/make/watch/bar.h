// A progress bar on standard error, if that is a terminal.
#pragma once

#include "base/text.h"

namespace rp {

class Bar {
 public:
  Bar();
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  ~Bar() { erase(); }

  bool visible() const { return terminal_; }
  // `share` is from 0 to 1. Remarks that do not fit beside the bar are left out.
  void draw(double share, const Strings& remarks);
  // Writes whole lines above the bar.
  void say(std::string_view lines) const;
  void erase();

 private:
  bool terminal_;
  std::string drawn_;
};

inline std::string percent(double share) { return cat(static_cast<int>(share * 100), '%'); }

}  // namespace rp
