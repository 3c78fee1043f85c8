// Small binary files that carry their format's name and a checksum.
#pragma once

#include <optional>
#include <string>

namespace rp {

// Writes `magic`, `body` and the digest of `body`, atomically.
void write_sealed(const std::string& path, std::string_view magic, std::string_view body);

// The body; nothing if the file is absent, damaged or of another format.
std::optional<std::string> read_sealed(const std::string& path, std::string_view magic);

// The same for bytes that are kept elsewhere.
std::string sealed(std::string_view magic, std::string_view body);
std::optional<std::string> unsealed(std::string_view bytes, std::string_view magic);

}  // namespace rp
