#include "io/sealed.h"

#include "io/output.h"

namespace rp {

std::string sealed(std::string_view magic, std::string_view body) {
  return cat(magic, body, Digest::of(body).hex());
}

std::optional<std::string> unsealed(std::string_view bytes, std::string_view magic) {
  const size_t seal_size = 2 * sizeof(Digest);
  if (!bytes.starts_with(magic) || bytes.size() < magic.size() + seal_size) return std::nullopt;
  std::string body(bytes.substr(magic.size(), bytes.size() - magic.size() - seal_size));
  if (!bytes.ends_with(Digest::of(body).hex())) return std::nullopt;
  return body;
}

void write_sealed(const std::string& path, std::string_view magic, std::string_view body) {
  write_file(path, sealed(magic, body));
}

std::optional<std::string> read_sealed(const std::string& path, std::string_view magic) {
  const auto bytes = read_file(path);
  return bytes ? unsealed(*bytes, magic) : std::nullopt;
}

}  // namespace rp
