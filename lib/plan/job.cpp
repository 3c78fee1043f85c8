#include "plan/job.h"

#include "base/binary.h"

namespace rp {

Digest Slice::fingerprint() const { return digest_of(family, number); }

Digest Job::id() const { return digest_of(stage, nonce, number); }

Digest Result::fingerprint() const {
  std::vector<Digest> parts;
  parts.reserve(slices.size());
  for (const Slice& slice : slices) parts.push_back(slice.fingerprint());
  return digest_of(parts, format->name, reading.arguments());
}

}  // namespace rp
