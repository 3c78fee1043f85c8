// Asking Lambda to start a job.
#pragma once

#include "cloud/lambda/order.h"

namespace rp::cloud {

struct Attempt {
  size_t job = 0;
  size_t number = 0;  // Each is run at most once, however often it is asked for.
};

// Returns once Lambda has queued them.
void invoke(const Account& account, const Graph& graph, const std::vector<Attempt>& attempts);

}  // namespace rp::cloud
