// A finished job as the bucket holds it: its files, and the record that makes them count.
#pragma once

#include "base/binary.h"
#include "cloud/aws/transfer.h"
#include "plan/stage_directory.h"

namespace rp::cloud {

// What a key or a path below the stage directory says: <stage>/<timestamp>-<nonce>/<rest>.
struct StageKey {
  RunName run;
  std::string directory;  // Its first two steps.
  std::string rest;

  // Nothing unless it is a name that the toolkit gives, so the result is safe as a path.
  static std::optional<StageKey> parse(std::string_view key);
  // Throws Error instead.
  static StageKey of(std::string_view key);
  // The same on both sides, whose timestamps may differ.
  std::string identity() const { return cat(run.stage, '/', run.nonce, '/', rest); }
};

struct StoredJob {
  std::string key;              // Of its N.done. No object has that key.
  std::vector<Object> outputs;  // In the order of its record.
  std::optional<Object> rejects;
  std::string record;  // The text of its N.done.

  // From the N.done at `key` below `root`. Nothing if that is absent or damaged.
  static std::optional<StoredJob> load(const std::string& root, const std::string& key);
  std::string identity() const { return StageKey::of(key).identity(); }
  std::vector<Object> objects() const;

  static StoredJob read(BinaryReader& in);
  void write(Buffer& out) const;
};

// Uploads the files of jobs that lie below `root`, except those in `present`. A stage file never
// changes: where another writer came first, the job is made to describe that writer's file.
void store_jobs(const Bucket& bucket, const std::string& root, std::vector<StoredJob>& jobs,
                const TransferSettings& settings, const Listing& present = {});

void put(Buffer& out, const Object& object);
Object read_object(BinaryReader& in);

}  // namespace rp::cloud
