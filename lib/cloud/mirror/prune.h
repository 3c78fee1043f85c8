// The two ways in which a push removes objects: --delete and --verify.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// Drops from `index` what this side lacks, and returns the keys to delete once it is saved. Throws
// Error if this side is empty.
Strings prune(Index& index, const Listing& listing, const LocalSources& sources,
              const Workspace& workspace, const MirrorSettings& settings);

// Reads every object of `index`, and removes the damaged ones from the bucket and from `listing`.
void remove_damaged(const Bucket& bucket, const Index& index, Listing& listing,
                    const MirrorSettings& settings);

}  // namespace rp::cloud
