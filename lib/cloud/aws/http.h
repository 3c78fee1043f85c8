// One HTTP exchange, over connections that are kept for the next. Redirects are not followed.
#pragma once

#include <functional>
#include <map>

#include "base/error.h"
#include "io/source.h"

namespace rp::cloud {

using Headers = std::map<std::string, std::string>;  // Names are in lower case.
using Query = std::map<std::string, std::string>;

// What a request sends. It can be read again, for another attempt.
struct Body {
  uint64_t size = 0;
  std::function<SourcePtr()> open;

  // `bytes` must outlive the body.
  static Body of(std::string_view bytes);
};

// Takes the body of a successful response piece by piece, each with its offset in that body.
using Receiver = std::function<void(std::string_view bytes, uint64_t offset)>;

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  Body body;
  Receiver receiver;      // Without one, the body is kept in the response.
  std::string ca_bundle;  // Empty for the system's.
  bool patient = false;   // A silent server is no failure.
};

struct HttpResponse {
  long status = 0;
  Headers headers;
  std::string body;

  bool ok() const { return status / 100 == 2; }
  std::string header(const std::string& name) const;
};

// The connection failed or broke, so another attempt may succeed.
class NetworkError : public Error {
 public:
  using Error::Error;
};

HttpResponse send_request(const HttpRequest& request);

// Percent-encodes all but letters, digits and -._~
std::string url_encode(std::string_view text);
// The same, keeping slashes.
std::string url_encode_path(std::string_view path);
// Sorted and encoded, with '=' after every name.
std::string encode_query(const Query& query);
// Undoes percent-encoding, where '+' is a space.
std::string form_decode(std::string text);

}  // namespace rp::cloud
