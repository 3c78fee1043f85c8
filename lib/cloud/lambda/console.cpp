#include "cloud/lambda/console.h"

#include "base/report.h"
#include "base/utf8.h"

namespace rp::cloud {

void Console::show(std::string_view action, const Service& service, const Call& call) const {
  if (!dry_run) return;
  const std::string body(call.text);
  const bool form = body.starts_with("Action=");
  print(action, ' ', call.method, ' ', service.url(call), body.empty() ? "" : " ",
        printable(form ? form_decode(body) : body), '\n');
}

std::optional<HttpResponse> Console::send(std::string_view action, const Service& service,
                                          Call call) const {
  show(action, service, call);
  const std::string_view verb = action.substr(action.find(':') + 1);
  if (dry_run && !verb.starts_with("Get")) return std::nullopt;
  call.subject = cat(action, ' ', call.subject);
  if (verb.starts_with("Get") || verb.starts_with("Delete")) return service.call_if_found(call);
  return service.call(call);
}

std::optional<HttpResponse> Console::s3(std::string_view action, const Call& call) const {
  return send(cat("s3:", action), bucket.service(), call);
}

std::optional<HttpResponse> Console::iam(const std::string& action, Query parameters) const {
  parameters.insert({{"Action", action}, {"Version", "2010-05-08"}});
  const std::string form = encode_query(parameters);
  return send("iam:" + action, Service(account, "iam"),
              {.subject = parameters["RoleName"],
               .method = "POST",
               .headers = {{"content-type", "application/x-www-form-urlencoded"}},
               .text = form});
}

std::optional<nlohmann::json> Console::lambda(std::string_view action, std::string method,
                                              std::string path, const nlohmann::json& body) const {
  const std::string text = body.is_null() ? "" : body.dump();
  const Strings steps = split(path, '/');
  const auto response =
      send(cat("lambda:", action), Service(account, "lambda"),
           {.subject = steps.size() > 3 ? steps[3] : body.value("FunctionName", ""),
            .method = std::move(method),
            .path = std::move(path),
            .headers = {{"content-type", "application/json"}},
            .text = text});
  if (!response) return std::nullopt;
  return nlohmann::json::parse(response->body, nullptr, false);
}

void when_allowed(std::string_view phrase, const std::function<void()>& change) {
  constexpr uint64_t kMostWaits = 12;  // About a minute.
  for (uint64_t waits = 1;; ++waits) {
    try {
      return change();
    } catch (const Refusal& refusal) {
      if (std::string_view(refusal.what()).find(phrase) == std::string::npos || waits == kMostWaits)
        throw;
    }
    back_off(waits);
  }
}

}  // namespace rp::cloud
