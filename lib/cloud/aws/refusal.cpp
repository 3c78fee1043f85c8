#include "cloud/aws/refusal.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/utf8.h"

namespace rp::cloud {
namespace {

struct Complaint {
  std::string code;
  std::string message;
  std::string region;  // The one to ask instead.
};

bool is_one_of(std::string_view code, std::initializer_list<std::string_view> codes) {
  return std::find(codes.begin(), codes.end(), code) != codes.end();
}

// S3 and IAM answer in XML, and Lambda in JSON. Other fields can repeat the request's token.
Complaint read_complaint(const HttpResponse& response) {
  pugi::xml_document xml;
  xml.load_buffer(response.body.data(), response.body.size());
  const pugi::xml_node error = xml.select_node("/Error | /ErrorResponse/Error").node();
  Complaint complaint{error.child_value("Code"), error.child_value("Message"),
                      error.child_value("Region")};
  if (complaint.region.empty()) complaint.region = response.header("x-amz-bucket-region");
  if (!complaint.code.empty() || response.ok()) return complaint;
  complaint.code = split(response.header("x-amzn-errortype"), ':').front();
  const auto json = nlohmann::json::parse(response.body, nullptr, false);
  for (const char* key : {"message", "Message"}) {
    if (json.contains(key) && json[key].is_string()) complaint.message = json[key];
  }
  return complaint;
}

std::string explain(const Complaint& complaint, long status, std::string_view region) {
  const std::string& code = complaint.code;
  if (code == "NoSuchBucket") return "no such bucket";
  const bool elsewhere = !complaint.region.empty() && complaint.region != region;
  if (elsewhere && (status / 100 == 3 || status == 400)) {
    return cat("wrong region: the bucket is in ", complaint.region, ", not ", region,
               "; give --region ", complaint.region);
  }
  if (status / 100 == 3) return cat("wrong region: the bucket is not in ", region);
  if (is_one_of(code, {"InvalidAccessKeyId", "InvalidClientTokenId", "InvalidToken",
                       "UnrecognizedClientException"})) {
    return "denied: the access key or its session token is not known there";
  }
  // The message of these can quote the signed request, token and all.
  if (is_one_of(code, {"SignatureDoesNotMatch", "InvalidSignatureException"})) {
    return "denied: the signature was refused; check the secret key and this machine's clock";
  }
  if (code.starts_with("ExpiredToken")) return "denied: the credentials have expired";
  return cat(status == 403 ? "denied: " : "", complaint.message,
             complaint.message.empty() ? "" : " ", "(HTTP ", status, code.empty() ? "" : ", ", code,
             ')');
}

}  // namespace

bool Refusal::transient() const {
  return (status >= 500 && status != 501) || status == 429 || status == 408 ||
         is_one_of(code, {"InternalError", "SlowDown", "ServiceUnavailable", "RequestTimeout",
                          "Throttling", "BadDigest", "XAmzContentChecksumMismatch",
                          "IncompleteBody", "ConditionalRequestConflict", "OperationAborted"});
}

void check_response(const HttpResponse& response, bool body_is_data, std::string_view subject,
                    std::string_view region) {
  if (response.ok() && (body_is_data || response.body.empty())) return;
  const Complaint complaint = read_complaint(response);
  if (response.ok() && complaint.code.empty()) return;
  throw Refusal(printable(cat(subject, ": ", explain(complaint, response.status, region))),
                response.status, complaint.code);
}

}  // namespace rp::cloud
