#include "cloud/lambda/role.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "cloud/aws/xml.h"
#include "cloud/mirror/run_keys.h"

namespace rp::cloud {
namespace {

using nlohmann::json;

constexpr const char* kPolicyName = "ripplemake";

struct Role {
  std::string arn;
  std::string description;
};

std::optional<Role> role_call(const Console& console, const std::string& action, Query parameters) {
  const auto response = console.iam(action, std::move(parameters));
  if (!response) return std::nullopt;
  const pugi::xml_document document = parse_xml(response->body, action + "Response");
  const pugi::xml_node role = document.select_node("//Role").node();
  return Role{role.child_value("Arn"), role.child_value("Description")};
}

std::string policy_text(const json& statements) {
  return json{{"Version", "2012-10-17"}, {"Statement", statements}}.dump();
}

json allow(const Strings& actions, const Strings& resources) {
  return {{"Effect", "Allow"}, {"Action", actions}, {"Resource", resources}};
}

// A prefix must not act as a pattern or a variable.
std::string literal(std::string_view text) {
  return escape_each(text, "*?$", [](char c) { return cat("${", c, '}'); });
}

// The functions cannot write the inputs, the catalog or their own code.
std::string permissions(const Console& console, const Deployment& deployment,
                        const std::string& account) {
  const std::string arn = cat("arn:", console.account.partition(), ':');
  const std::string here = cat(':', console.account.region(), ':', account, ':');
  const auto under = [&](const Location& location, std::string_view start) {
    return cat(arn, "s3:::", location.bucket, '/', literal(location.prefix), start, '*');
  };
  const Location& place = deployment.place;
  Strings written = {under(place, kRunsPrefix), under(deployment.log, "")};
  for (char digit = '1'; digit <= '9'; ++digit) written.push_back(under(place, cat(digit)));
  return policy_text(json::array({
      allow({"s3:GetObject"}, {under(place, "")}),
      allow({"s3:PutObject", "s3:AbortMultipartUpload"}, written),
      // Without this, a missing key is answered with "denied".
      allow({"s3:ListBucket"}, {cat(arn, "s3:::", place.bucket)}),
      allow({"lambda:InvokeFunction"},
            {cat(arn, "lambda", here, "function:", deployment.id(), "-*")}),
      allow({"logs:CreateLogGroup", "logs:CreateLogStream", "logs:PutLogEvents"},
            {cat(arn, "logs", here, "log-group:/aws/lambda/", deployment.id(), "-*")}),
  }));
}

}  // namespace

std::string account_of(std::string_view arn) {
  const Strings fields = split(arn, ':');
  if (fields.size() < 6) throw UsageError("'", printable(arn), "' is no ARN");
  return fields[4];
}

std::string provide_role(const Console& console, const Deployment& deployment) {
  if (deployment.role.starts_with("arn:")) return deployment.role;
  const std::string name = deployment.role.empty() ? deployment.id() : deployment.role;
  auto role = role_call(console, "GetRole", {{"RoleName", name}});
  if (!deployment.role.empty()) {
    if (!role) throw Error("no such role: ", printable(name));
    return role->arn;
  }
  if (role && role->description != deployment.description()) {
    throw Error("the role ", name, " exists, and deploy did not make it");
  }
  if (!role) {
    const json trust = {{"Effect", "Allow"},
                        {"Principal", {{"Service", "lambda.amazonaws.com"}}},
                        {"Action", "sts:AssumeRole"}};
    role = role_call(console, "CreateRole",
                     {{"RoleName", name},
                      {"Description", deployment.description()},
                      {"AssumeRolePolicyDocument", policy_text(json::array({trust}))}});
  }
  std::string arn =
      role ? role->arn : cat("arn:", console.account.partition(), ":iam::ACCOUNT:role/", name);
  console.iam("PutRolePolicy",
              {{"RoleName", name},
               {"PolicyName", kPolicyName},
               {"PolicyDocument", permissions(console, deployment, account_of(arn))}});
  return arn;
}

void remove_role(const Console& console, const Deployment& deployment) {
  const std::string name = deployment.id();
  const auto role = role_call(console, "GetRole", {{"RoleName", name}});
  if (!role || role->description != deployment.description()) return;
  console.iam("DeleteRolePolicy", {{"RoleName", name}, {"PolicyName", kPolicyName}});
  console.iam("DeleteRole", {{"RoleName", name}});
}

}  // namespace rp::cloud
