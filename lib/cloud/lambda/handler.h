// What a function does with an event. Any event may come late, twice or never.
#pragma once

#include "cloud/lambda/worker.h"

namespace rp::cloud {

class Handler {
 public:
  Handler(Location place, std::string function, std::string package_root);

  // `event` is a bucket's notification, or what invoke() sends.
  void handle(std::string_view event, int64_t deadline);

 private:
  bool enter_run(const std::string& run);
  void start_jobs_after(size_t job);

  Account account_;
  Bucket bucket_;
  std::string function_;
  Workplace workplace_;
  // Of the latest run.
  Graph graph_;
  std::vector<bool> seen_done_;
};

}  // namespace rp::cloud
