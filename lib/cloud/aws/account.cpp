#include "cloud/aws/account.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"

namespace rp::cloud {
namespace {

constexpr time_t kRenewalSeconds = 60;
constexpr uint64_t kDefaultAttempts = 8;

bool fits_host_name(std::string_view label) {
  return label.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

Endpoint parse_url(std::string_view url) {
  const size_t colon = url.find("://");
  Endpoint endpoint{.scheme = ascii_lower(url.substr(0, colon))};
  if (colon == std::string::npos || (endpoint.scheme != "http" && endpoint.scheme != "https") ||
      url.find_first_of("@?# \r\n") != std::string::npos) {
    throw UsageError("an endpoint is http://HOST[:PORT] or https://HOST[:PORT]");
  }
  url.remove_prefix(colon + 3);
  while (url.ends_with('/')) url.remove_suffix(1);
  endpoint.host = url.substr(0, url.find('/'));
  endpoint.path = url.substr(endpoint.host.size());
  return endpoint;
}

}  // namespace

Account::Account(const AccountChoices& choices)
    : profile_(choices.profile), region_(choices.region), endpoint_(choices.endpoint) {
  if (region_.empty()) region_ = environment("AWS_REGION");
  if (region_.empty()) region_ = profile_.get("AWS_DEFAULT_REGION", "region");
  if (region_.empty()) region_ = "us-east-1";
  if (!fits_host_name(region_)) throw UsageError("'", printable(region_), "' is no region's name");
}

std::string Account::partition() const {
  if (region_.starts_with("cn-")) return "aws-cn";
  return region_.starts_with("us-gov-") ? "aws-us-gov" : "aws";
}

std::string Account::configured_url(const std::string& service) const {
  std::string variable = "AWS_ENDPOINT_URL_" + service;
  std::transform(variable.begin(), variable.end(), variable.begin(), toupper);
  for (const std::string& url :
       {endpoint_, environment(variable), environment("AWS_ENDPOINT_URL"),
        profile_.get(service + ".endpoint_url"), profile_.get("endpoint_url")}) {
    if (!url.empty()) return url;
  }
  return "";
}

Endpoint Account::endpoint(const std::string& service) const {
  if (const std::string url = configured_url(service); !url.empty()) {
    Endpoint endpoint = parse_url(url);
    endpoint.signing_region = region_;
    return endpoint;
  }
  const bool china = partition() == "aws-cn";
  if (service != "iam") {
    return {"https", cat(service, '.', region_, ".amazonaws.com", china ? ".cn" : ""), "", region_};
  }
  // IAM has one endpoint in each partition.
  if (china) return {"https", "iam.cn-north-1.amazonaws.com.cn", "", "cn-north-1"};
  if (partition() == "aws") return {"https", "iam.amazonaws.com", "", "us-east-1"};
  return {"https", "iam.us-gov.amazonaws.com", "", "us-gov-west-1"};
}

// A dot in the bucket's name would not match the certificate of a virtual host.
Endpoint Account::bucket_endpoint(const std::string& bucket) const {
  Endpoint result = endpoint("s3");
  const std::string style = profile_.get("s3.addressing_style");
  const bool virtual_host = style == "virtual" || (style != "path" && configured_url("s3").empty());
  if (virtual_host && fits_host_name(bucket)) {
    result.host = cat(bucket, '.', result.host);
  } else {
    result.path += '/' + bucket;
  }
  return result;
}

uint64_t Account::max_attempts() const {
  return parse_count(profile_.get("AWS_MAX_ATTEMPTS", "max_attempts")).value_or(kDefaultAttempts);
}

Credentials Account::credentials() const {
  const std::lock_guard lock(mutex_);
  if (!credentials_ ||
      (credentials_->expires && *credentials_->expires < time(nullptr) + kRenewalSeconds)) {
    credentials_ = find_credentials(profile_);
  }
  return *credentials_;
}

}  // namespace rp::cloud
