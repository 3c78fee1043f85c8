// The bucket's catalog: what the mirror holds. It is written last, and in one step, so a reader
// sees all of a push or none of it.
#pragma once

#include "cloud/mirror/run_keys.h"
#include "cloud/mirror/stored_job.h"

namespace rp::cloud {

// A file of stage 0: an input, the pipeline file, an application or something that it needs.
struct StoredSource {
  uint64_t size = 0;
  Digest content;
  bool executable = false;
  // For an input: its path without this many bytes is relative to the data directory.
  std::optional<size_t> root_size;

  // Stored by content, so any name works and no push overwrites another's file.
  Object object() const { return {"0/" + content.hex(), size, content}; }
  bool operator==(const StoredSource&) const = default;
};

struct Index {
  std::map<std::string, StoredSource> sources;  // By path.
  std::map<std::string, StoredJob> jobs;        // By identity.
  std::map<size_t, Digest> salts;               // As FORCE left them.
  std::string etag;                             // Empty if the bucket has no catalog.

  static Index load(const Bucket& bucket);
  // False if the catalog has changed since load().
  bool save(const Bucket& bucket) const;

  // Adds the jobs that runs on Lambda have finished, and returns the listing that it read.
  Listing add_runs(const Bucket& bucket, std::string_view start = kRunsPrefix);
  // Drops what the listing does not bear out, and returns how many entries that was.
  size_t drop_missing(const Listing& listing);
  std::map<std::string, Object> objects() const;
};

// Of two salts for a stage, the later one counts. True if `into` has changed.
bool merge_salts(std::map<size_t, Digest>& into, const std::map<size_t, Digest>& more);

// A file's StoredSource::content.
Digest content_of(const std::string& path);
// Whether a relative path names something below the directory that it starts from.
bool stays_inside(std::string_view path);

}  // namespace rp::cloud
