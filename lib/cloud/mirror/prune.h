// The ways in which a push removes objects.
#pragma once

#include "cloud/mirror/local.h"

namespace rp::cloud {

// Drops from `index` what this side lacks, and returns the keys to delete once it is saved. Throws
// Error if this side is empty.
Strings prune(Index& index, const Listing& listing, const LocalSources& sources,
              const Workspace& workspace, const MirrorSettings& settings);

// The keys of runs that nobody closed, once nothing has happened in any for a day.
Strings abandoned_runs(const Listing& listing);

// Reads every object of `index`, and removes the damaged ones from the bucket and from `listing`.
void remove_damaged(const Bucket& bucket, const Index& index, Listing& listing,
                    const MirrorSettings& settings);

}  // namespace rp::cloud
