// Moving files to and from a bucket: many at once, large ones in parts, in constant memory.
#pragma once

#include "cloud/aws/bucket.h"
#include "scan/piece.h"

namespace rp::cloud {

// What a key holds. The digest is ours, and is stored with the object.
struct Object {
  std::string key;
  uint64_t size = 0;
  Digest digest;

  bool operator==(const Object&) const = default;
};

struct TransferSettings {
  size_t threads = 16;
  uint64_t part_size = 32 * kMiB;
  // Where to note unfinished multipart uploads, so that they go on after a kill. May be empty.
  std::string journal;
  // Told of bytes as they are done, from any thread.
  std::function<void(uint64_t)> progress = [](uint64_t) {};
};

struct Upload {
  Object object;
  std::string path;
  std::optional<Expected> expected;  // If given, other contents throw InputChanged.
  // If the key is taken, leave it, and make `object` describe what is there.
  bool first_wins = false;
};

void upload(const Bucket& bucket, std::vector<Upload>& uploads, const TransferSettings& settings);

// What the bucket says about an object that upload() wrote. Throws if it is not there.
Object describe_object(const Bucket& bucket, const std::string& key);

struct Download {
  Object object;
  std::string path;
  // Digests a file as `object.digest` was made.
  std::function<Digest(const std::string& path)> digest = digest_file;
  bool executable = false;
};

// An object is missing, or is not what was stored.
class DamagedObject : public Error {
 public:
  using Error::Error;
};

// A file gets its name only once it is whole and sound.
void download(const Bucket& bucket, const std::vector<Download>& downloads,
              const TransferSettings& settings);

// Copies a range of an object to the same place in `file`.
void download_range(const Bucket& bucket, const Object& object, Range range, const File& file);

}  // namespace rp::cloud
