#include "cloud/aws/signer.h"

#include "cloud/aws/crypto.h"

namespace rp::cloud {

void sign(const Signable& request, const Credentials& credentials, Headers& headers) {
  tm parts{};
  char moment[sizeof "20130524T000000Z"];
  strftime(moment, sizeof moment, "%Y%m%dT%H%M%SZ", gmtime_r(&request.time, &parts));
  headers["x-amz-date"] = moment;
  if (!credentials.token.empty()) headers["x-amz-security-token"] = credentials.token;

  Strings names;
  std::string lines;
  for (const auto& [name, value] : headers) {
    names.push_back(name);
    lines += cat(name, ':', value, '\n');
  }
  const std::string signed_names = join(names, ";");
  // Every service but S3 encodes the path a second time.
  const std::string path =
      request.service == "s3" ? std::string(request.path) : url_encode_path(request.path);
  const std::string canonical = cat(request.method, '\n', path, '\n', encode_query(request.query),
                                    '\n', lines, '\n', signed_names, '\n', request.payload_hash);

  const std::string scope =
      cat(std::string_view(moment, 8), '/', request.region, '/', request.service, "/aws4_request");
  std::string key = "AWS4" + credentials.secret;
  for (const std::string& step : split(scope, '/')) key = hmac_sha256(key, step);
  const std::string signature = hmac_sha256(
      key, cat("AWS4-HMAC-SHA256\n", moment, '\n', scope, '\n', to_hex(sha256(canonical))));
  headers["authorization"] =
      cat("AWS4-HMAC-SHA256 Credential=", credentials.key_id, '/', scope,
          ", SignedHeaders=", signed_names, ", Signature=", to_hex(signature));
}

}  // namespace rp::cloud
