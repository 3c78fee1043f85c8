#include "cloud/lambda/invoke.h"

#include <nlohmann/json.hpp>

#include "base/parallel.h"

namespace rp::cloud {

void invoke(const Account& account, const Graph& graph, const std::vector<Attempt>& attempts) {
  const Service lambda(account, "lambda");
  for_each_parallel(attempts.size(), TransferSettings().threads, [&](size_t i) {
    const auto [job, number] = attempts[i];
    const std::string& function = graph.nodes[job].function;
    const std::string payload =
        nlohmann::json{{"run", graph.run}, {"job", job}, {"attempt", number}}.dump();
    lambda.call({.subject = "lambda:InvokeFunction " + function,
                 .method = "POST",
                 .path = cat("/2015-03-31/functions/", function, "/invocations"),
                 .headers = {{"x-amz-invocation-type", "Event"}},
                 .text = payload});
  });
}

}  // namespace rp::cloud
