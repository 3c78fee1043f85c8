#include "cloud/aws/crypto.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "base/error.h"

namespace rp::cloud {
namespace {

const unsigned char* in(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* out(char* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

void check(bool succeeded) {
  if (!succeeded) throw Error("a call to libcrypto failed");
}

std::string digest(const EVP_MD* kind, std::string_view bytes) {
  std::string result(EVP_MD_size(kind), '\0');
  check(EVP_Digest(bytes.data(), bytes.size(), out(result.data()), nullptr, kind, nullptr) == 1);
  return result;
}

}  // namespace

std::string sha256(std::string_view bytes) { return digest(EVP_sha256(), bytes); }
std::string md5(std::string_view bytes) { return digest(EVP_md5(), bytes); }

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string result(EVP_MD_size(EVP_sha256()), '\0');
  check(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), in(bytes), bytes.size(),
             out(result.data()), nullptr) != nullptr);
  return result;
}

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(out(text.data()), in(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::string crc32c(Source& source) {
  constexpr size_t kReadSize = 256 * kKiB;
  thread_local const Bytes bytes = allocate_bytes(kReadSize);
  uint32_t crc = ~0U;
  while (const size_t got = source.read(bytes.get(), kReadSize)) {
    crc = crc32_iscsi(out(bytes.get()), static_cast<int>(got), crc);
  }
  crc = htobe32(~crc);
  return base64({reinterpret_cast<const char*>(&crc), sizeof crc});
}

std::string random_name() {
  std::string bytes(8, '\0');
  check(RAND_bytes(out(bytes.data()), static_cast<int>(bytes.size())) == 1);
  return to_hex(bytes);
}

}  // namespace rp::cloud
