// XXH3-128 digests, for file contents and fingerprints.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace rp {

struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  static Digest of(std::string_view bytes);
  static std::optional<Digest> parse(std::string_view hex);
  // 32 digits, as `xxhsum -H2` prints them.
  std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

// Digests a stream of bytes.
class Hasher {
 public:
  Hasher();
  void update(std::string_view bytes);
  // The digest so far. The next update starts a new stream.
  Digest take();

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace rp
