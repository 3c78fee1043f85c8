#include "cloud/lambda/functions_of.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/utf8.h"
#include "cloud/lambda/limits.h"

namespace rp::cloud {
namespace {

Function needs_of(const Entry& entry) {
  Function function{function_of(entry)};
  function.memory = entry.parameters.count("memory_size", function.memory);
  if (function.memory < kLeastMemory || function.memory > kMostMemory) {
    throw UsageError(entry.place, ": on Lambda, 'memory_size' is from ", kLeastMemory, " to ",
                     kMostMemory);
  }
  const double timeout =
      std::ceil(std::stod(entry.parameters.text("timeout", cat(function.timeout))));
  if (timeout > kLongestTimeout) {
    throw UsageError(entry.place, ": on Lambda, 'timeout' is at most ", kLongestTimeout);
  }
  function.timeout = std::max<uint64_t>(timeout, 1);
  return function;
}

}  // namespace

Strings programs_of(const Pipeline& pipeline) {
  Strings programs;
  for (const Entry& entry : pipeline.entries) {
    if (const auto name = entry.parameters.find("application")) {
      programs.push_back(join_path("applications", *name));
      if (!stamp_of(programs.back()))
        throw UsageError(entry.place, ": there is no ", printable(programs.back()));
    }
    for (const std::string& path : entry.parameters.all("depends")) {
      if (stamp_of(path) && access(path.c_str(), X_OK) == 0) programs.push_back(path);
    }
  }
  return programs;
}

Deployment deployment_of(const Pipeline& pipeline, const Location& place, const Package& package) {
  const auto log = pipeline.settings.find("log");
  Deployment deployment{.place = place,
                        .pipeline = std::string(base_name(pipeline.path)),
                        .role = pipeline.settings.text("role"),
                        .log = Location::parse(log.value_or(place.url("logs"))),
                        .package = package.digest().hex()};
  // Entries that share a function get the most that any of them asks for.
  for (const Entry& entry : pipeline.entries) {
    const Function needs = needs_of(entry);
    const auto known = std::ranges::find(deployment.functions, needs.name, &Function::name);
    if (known == deployment.functions.end()) {
      deployment.functions.push_back(needs);
    } else {
      *known = {needs.name, std::max(known->memory, needs.memory),
                std::max(known->timeout, needs.timeout)};
    }
  }
  return deployment;
}

}  // namespace rp::cloud
