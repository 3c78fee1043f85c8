// Doing one job inside a function: fetch what it reads, run its command, store what it wrote.
#pragma once

#include "cloud/lambda/invoke.h"

namespace rp::cloud {

struct Workplace {
  const Account& account;
  const Bucket& bucket;
  std::string package_root;
  int64_t deadline = 0;  // In microseconds since 1970.
};

// Does nothing if this attempt was started before. It ends by leaving a Mark of how it went.
void work(const Workplace& place, const Graph& graph, const Attempt& attempt);

}  // namespace rp::cloud
