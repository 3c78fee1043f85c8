#include "cloud/aws/credentials.h"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/utf8.h"
#include "record/time.h"

namespace rp::cloud {
namespace {

Credentials ask_process(const std::string& command, const std::string& subject) {
  FILE* pipe = popen(command.c_str(), "re");
  if (pipe == nullptr) throw_errno(subject);
  const auto answer = nlohmann::json::parse(pipe, nullptr, false);
  if (pclose(pipe) != 0) throw Error(subject, " failed");
  const auto field = [&](const char* name) {
    return answer.contains(name) && answer[name].is_string() ? answer[name].get<std::string>() : "";
  };
  Credentials credentials{field("AccessKeyId"), field("SecretAccessKey"), field("SessionToken")};
  if (credentials.key_id.empty() || credentials.secret.empty()) {
    throw Error(subject, " did not print JSON with AccessKeyId and SecretAccessKey");
  }
  if (const std::string end = field("Expiration"); !end.empty()) {
    credentials.expires = parse_iso_time(end);
    if (!credentials.expires) throw Error(subject, ": '", printable(end), "' is no ISO 8601 time");
  }
  return credentials;
}

}  // namespace

Credentials find_credentials(const Profile& profile) {
  if (!profile.chosen() && !environment("AWS_ACCESS_KEY_ID").empty()) {
    if (environment("AWS_SECRET_ACCESS_KEY").empty()) {
      throw Error("no credentials: AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not");
    }
    return {environment("AWS_ACCESS_KEY_ID"), environment("AWS_SECRET_ACCESS_KEY"),
            environment("AWS_SESSION_TOKEN")};
  }
  const std::string name = printable(profile.name());
  for (const char* key : {"role_arn", "sso_session", "sso_start_url"}) {
    if (profile.get(key).empty()) continue;
    throw Error("no credentials: profile '", name, "' uses ", key,
                ", which is left to the AWS CLI; use a second profile with credential_process = "
                "aws configure export-credentials --profile ",
                name);
  }
  Credentials keys{profile.get("aws_access_key_id"), profile.get("aws_secret_access_key"),
                   profile.get("aws_session_token")};
  if (!keys.key_id.empty() && !keys.secret.empty()) return keys;
  if (const std::string command = profile.get("credential_process"); !command.empty()) {
    return ask_process(command, cat("no credentials: the credential_process of '", name, "'"));
  }
  throw Error("no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give profile '",
              name, "' keys or a credential_process");
}

}  // namespace rp::cloud
