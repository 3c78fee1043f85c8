// `rp-s3sync push`.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// What this side has and the bucket lacks.
struct PushList {
  std::vector<const LocalSources::value_type*> sources;
  std::vector<StoredJob> jobs;

  PushList(const Index& index, const LocalSources& local, const StageDirectory& stages);
  Amount amount() const;
};

struct Pushed {
  Index index;  // As it now stands.
  Amount sent;
  size_t deleted = 0;
};

// Believes the catalog if that lacks nothing, unless told to be `thorough`.
Pushed push(const Bucket& bucket, const Workspace& workspace, const LocalSources& sources,
            const MirrorSettings& settings, bool thorough = false);

// Adds what runs have finished to `index`, and lists the parts of the bucket that it speaks of.
Listing look_around(const Bucket& bucket, Index& index, const StageDirectory& stages);

}  // namespace rp::cloud
