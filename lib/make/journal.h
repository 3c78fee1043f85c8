// What a run is about to write into its results, noted one by one. The view learns it only after
// the last, so without this a result of an interrupted run would pass for one that the user edited.
#pragma once

#include "make/view.h"

namespace rp {

class Journal {
 public:
  explicit Journal(const std::string& view_path);

  // Before the result gets its name. `digest` is of its text, or of its stored bytes.
  void note(const std::string& result, const Digest& digest);
  // Once the view has been saved.
  void remove() const { remove_file(path_); }
  // Fills in the files of those of `view`'s unfinished results that hold what was noted.
  void replay(View& view) const;

 private:
  std::string path_;
  File file_;
};

}  // namespace rp
