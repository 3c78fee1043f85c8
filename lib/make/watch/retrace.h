// Finding a line of a job's input in the user's own file.
#pragma once

#include "make/workspace.h"

namespace rp {

struct Place {
  std::string file;
  uint64_t line = 0;
};

class Retracer {
 public:
  Retracer(const Plan& plan, StageDirectory& stages);
  ~Retracer();

  // Notes how many lines a slice has, which saves counting them for the slices after it.
  void pass(const Slice& slice, uint64_t lines);
  // Line `line` of a slice that `reader` read. It stays in the stage file if a stage has made or
  // changed its record. Quickest in ascending order.
  Place locate(const Job& reader, const Slice& slice, uint64_t line);

 private:
  class Tandem;

  const Plan& plan_;
  StageDirectory& stages_;
  std::map<std::pair<const Input*, uint64_t>, uint64_t> lines_before_;  // By input and offset.
  std::unique_ptr<Tandem> tandem_;
};

}  // namespace rp
