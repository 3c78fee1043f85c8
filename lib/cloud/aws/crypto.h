// The digests and encodings that AWS's protocols ask for.
#pragma once

#include "io/source.h"

namespace rp::cloud {

// These return raw bytes.
std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
std::string md5(std::string_view bytes);

std::string base64(std::string_view bytes);

// The CRC-32C of all that is left in `source`, as S3's headers spell it.
std::string crc32c(Source& source);

// 16 hexadecimal digits that no other call gives.
std::string random_name();

}  // namespace rp::cloud
