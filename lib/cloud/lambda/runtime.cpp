#include "cloud/lambda/runtime.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/report.h"
#include "base/utf8.h"
#include "cloud/lambda/handler.h"

namespace rp::cloud {
namespace {

std::string required(const std::string& variable) {
  std::string value = environment(variable);
  if (value.empty()) throw UsageError(variable, " is not set; only Lambda runs this command");
  return value;
}

// Scratch space outlives a process that Lambda has killed.
void take_scratch_space() {
  const std::string directory = join_path(temporary_directory(), "ripplemake-lambda");
  std::filesystem::remove_all(directory);
  make_directories(directory);
  setenv("TMPDIR", directory.c_str(), 1);
}

void post(const std::string& url, std::string_view text) {
  send_request({.method = "POST", .url = url, .body = Body::of(text)});
}

void post_error(const std::string& url, const std::exception& error) {
  report(error.what());
  post(url,
       nlohmann::json{{"errorType", "Error"}, {"errorMessage", repair_utf8(error.what())}}.dump());
}

}  // namespace

void serve_lambda() {
  const std::string api =
      cat("http://", required("AWS_LAMBDA_RUNTIME_API"), "/2018-06-01/runtime/");
  std::optional<Handler> handler;
  try {
    handler.emplace(Location::parse(required("RP_PLACE")), required("AWS_LAMBDA_FUNCTION_NAME"),
                    required("LAMBDA_TASK_ROOT"));
    take_scratch_space();
  } catch (const std::exception& error) {
    post_error(api + "init/error", error);
    throw;
  }
  while (true) {
    const HttpResponse next = send_request({.url = api + "invocation/next", .patient = true});
    if (!next.ok()) throw Error("the Runtime API answered with HTTP ", next.status);
    const std::string url = cat(api, "invocation/", next.header("lambda-runtime-aws-request-id"));
    try {
      const uint64_t deadline = parse_count(next.header("lambda-runtime-deadline-ms")).value_or(0);
      handler->handle(next.body, static_cast<int64_t>(deadline * 1000));
      post(url + "/response", "{}");
    } catch (const std::exception& error) {
      post_error(url + "/error", error);
    }
  }
}

}  // namespace rp::cloud
