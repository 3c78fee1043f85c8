// What `deploy` makes for a pipeline, and the names that it gives.
#pragma once

#include "cloud/aws/bucket.h"

namespace rp::cloud {

struct Function {
  std::string name;        // In the pipeline file.
  uint64_t memory = 1769;  // In MB. The default buys one whole core.
  uint64_t timeout = 900;  // In seconds.

  bool operator==(const Function&) const = default;
};

struct Deployment {
  Location place;
  std::string pipeline;  // The name of its file.
  std::vector<Function> functions;
  std::string role;  // A name or an ARN; empty to make one.
  Location log;
  std::string package;  // Its digest.

  // The role's name, and the start of every function's.
  std::string id() const;
  // Marks a role or a function as made by `deploy`.
  std::string description() const { return "Made by rp-s3sync deploy for " + id(); }
  std::string lambda_name(std::string_view function) const;
  std::string package_key() const { return cat("deployments/", id(), ".zip"); }
  std::string record_key() const { return cat("deployments/", id(), ".json"); }

  // The bucket's record of what was last deployed under the same id. While `deploy` is at work,
  // its package is empty and it lists both the old functions and the new.
  std::optional<Deployment> recorded(const Bucket& bucket) const;
  std::string record() const;
};

}  // namespace rp::cloud
