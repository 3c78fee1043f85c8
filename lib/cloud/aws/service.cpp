#include "cloud/aws/service.h"

#include <algorithm>
#include <random>
#include <thread>

#include "base/utf8.h"
#include "cloud/aws/crypto.h"
#include "cloud/aws/signer.h"

namespace rp::cloud {

std::string Service::path(const Call& call) const {
  const std::string whole = endpoint_.path + url_encode_path(call.path);
  return whole.empty() ? "/" : whole;
}

std::string Service::url(const Call& call) const {
  return cat(endpoint_.scheme, "://", endpoint_.host, path(call), call.query.empty() ? "" : "?",
             encode_query(call.query));
}

HttpResponse Service::attempt(const Call& call) const {
  HttpRequest request{.method = call.method,
                      .url = url(call),
                      .headers = call.headers,
                      .body = call.data.value_or(Body::of(call.text)),
                      .receiver = call.receiver,
                      .ca_bundle = account_.ca_bundle()};
  const std::string hash = call.data ? "UNSIGNED-PAYLOAD" : to_hex(sha256(call.text));
  request.headers["host"] = endpoint_.host;
  if (name_ == "s3") request.headers["x-amz-content-sha256"] = hash;
  sign({call.method, path(call), call.query, hash, name_, endpoint_.signing_region, time(nullptr)},
       account_.credentials(), request.headers);
  HttpResponse response = send_request(request);
  check_response(response, call.method == "GET" && call.query.empty(), call.subject,
                 endpoint_.signing_region);
  return response;
}

HttpResponse Service::call(const Call& call) const {
  for (uint64_t attempts = 1;; ++attempts) {
    try {
      return attempt(call);
    } catch (const Refusal& refusal) {
      if (!refusal.transient() || attempts >= account_.max_attempts()) throw;
    } catch (const NetworkError& error) {
      if (attempts >= account_.max_attempts()) {
        throw Error(printable(call.subject), ": ", error.what(), " (", counted(attempts, "attempt"),
                    ')');
      }
    }
    back_off(attempts);
  }
}

std::optional<HttpResponse> Service::call_if_found(const Call& call) const {
  try {
    return this->call(call);
  } catch (const Refusal& refusal) {
    if (!refusal.not_found()) throw;
    return std::nullopt;
  }
}

void back_off(uint64_t failures) {
  thread_local std::minstd_rand random(std::random_device{}());
  const uint64_t bound = uint64_t{50} << std::min<uint64_t>(failures, 8);
  std::this_thread::sleep_for(std::chrono::milliseconds(bound / 2 + random() % (bound / 2)));
}

}  // namespace rp::cloud
