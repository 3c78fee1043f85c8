// `rp-s3sync pull`. Only what the catalog names is fetched, and only to names that are safe.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// What the bucket has and this side lacks.
class PullList {
 public:
  explicit PullList(const StageDirectory& stages) : stages_(stages) {}

  void add_sources(const Index& index, const Variables& variables, const MirrorSettings& settings);
  // Its record alone is enough for `make` while no job or result needs its outputs.
  void add_job(const StoredJob& job, bool with_outputs = true);

  const Amount& amount() const { return amount_; }
  const std::vector<Download>& downloads() const { return downloads_; }
  const Strings& warnings() const { return warnings_; }
  void fetch(const Bucket& bucket, const TransferSettings& settings);

 private:
  std::string local_path(const std::string& key);
  void add(Download download);

  const StageDirectory& stages_;
  std::map<RunName, std::string> new_runs_;
  std::vector<std::pair<JobFiles, JobRecord>> records_;
  std::vector<Download> downloads_;
  Strings warnings_;
  Amount amount_;
};

// Works in a directory that has no pipeline yet, and writes a Makefile where there is none.
Amount pull(const Bucket& bucket, const Variables& variables, const MirrorSettings& settings);

}  // namespace rp::cloud
