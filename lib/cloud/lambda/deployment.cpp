#include "cloud/lambda/deployment.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/binary.h"

namespace rp::cloud {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, bucket, prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, name, memory, timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Deployment, functions, role, log, package)

std::string Deployment::id() const {
  return "rp-" + digest_of(place.url(), pipeline).hex().substr(0, 12);
}

// Lambda takes up to 64 letters, digits, hyphens and underscores.
std::string Deployment::lambda_name(std::string_view function) const {
  std::string name(function.substr(0, 36));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; },
      '_');
  if (name != function) name += '-' + Digest::of(function).hex().substr(0, 8);
  return cat(id(), '-', name);
}

std::optional<Deployment> Deployment::recorded(const Bucket& bucket) const {
  const auto response = bucket.get(record_key());
  if (!response) return std::nullopt;
  Deployment old = *this;
  try {
    nlohmann::json::parse(response->body).get_to(old);
  } catch (const nlohmann::json::exception&) {
    throw Error(place.url(record_key()), ": is damaged; delete it and deploy again");
  }
  return old;
}

std::string Deployment::record() const { return nlohmann::json(*this).dump(); }

}  // namespace rp::cloud
