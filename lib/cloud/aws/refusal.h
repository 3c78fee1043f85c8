// A service's error responses, as errors that name the cause.
#pragma once

#include "cloud/aws/http.h"

namespace rp::cloud {

class Refusal : public Error {
 public:
  Refusal(std::string_view message, long status, std::string code)
      : Error(message), status(status), code(std::move(code)) {}

  // Whether the same request may succeed later.
  bool transient() const;
  // Whether the thing asked for does not exist. A missing bucket is more than that.
  bool not_found() const { return status == 404 && code != "NoSuchBucket"; }

  long status;
  std::string code;  // The service's name for it.
};

// Throws a Refusal if `response` is an error, which its status alone does not tell.
void check_response(const HttpResponse& response, bool body_is_data, std::string_view subject,
                    std::string_view region);

}  // namespace rp::cloud
