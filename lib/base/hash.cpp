#include "base/hash.h"

#if defined(__x86_64__)
#include <xxh_x86dispatch.h>  // Replaces the XXH3 calls by ones that pick AVX2 or AVX-512.
#else
#include <xxhash.h>
#endif

#include <bit>
#include <new>

#include "base/text.h"

namespace rp {

Digest Digest::of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::optional<Digest> Digest::parse(std::string_view hex) {
  const auto bytes = from_hex(hex);
  if (!bytes || bytes->size() != sizeof(XXH128_canonical_t)) return std::nullopt;
  const XXH128_hash_t hash =
      XXH128_hashFromCanonical(reinterpret_cast<const XXH128_canonical_t*>(bytes->data()));
  return Digest{hash.high64, hash.low64};
}

std::string Digest::hex() const {
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(&bytes, {low, high});
  return to_hex({reinterpret_cast<const char*>(&bytes), sizeof bytes});
}

Hasher::Hasher() : state_(XXH3_createState(), [](XXH3_state_s* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void Hasher::update(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

Digest Hasher::take() {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  XXH3_128bits_reset(state_.get());
  return {hash.high64, hash.low64};
}

}  // namespace rp
