#include "cloud/lambda/functions.h"

#include <sys/utsname.h>

#include "cloud/lambda/limits.h"
#include "cloud/lambda/role.h"

namespace rp::cloud {
namespace {

using nlohmann::json;

constexpr uint64_t kMostWaits = 24;  // About three minutes.

std::string path_of(std::string_view name, std::string_view rest = "") {
  return cat("/2015-03-31/functions/", name, rest);
}

std::optional<json> configuration_of(const Console& console, const std::string& name) {
  return console.lambda("GetFunctionConfiguration", "GET", path_of(name, "/configuration"));
}

// A function takes no further change, and runs no new code, until the last change has settled.
void wait_until_settled(const Console& console, const std::string& name) {
  for (uint64_t waits = 1; !console.dry_run; ++waits) {
    const json now = configuration_of(console, name).value_or(json{{"State", "Pending"}});
    const auto text = [&](const char* key) {
      return now.contains(key) && now[key].is_string() ? now[key].get<std::string>() : "";
    };
    if (text("State") == "Failed") throw Error(name, ": ", text("StateReason"));
    if (text("LastUpdateStatus") == "Failed")
      throw Error(name, ": ", text("LastUpdateStatusReason"));
    if (text("State") != "Pending" && text("LastUpdateStatus") != "InProgress") return;
    if (waits == kMostWaits) throw Error(name, ": Lambda has not got it ready; deploy again");
    back_off(waits);
  }
}

json architectures() {
  utsname system{};
  uname(&system);
  return Strings{system.machine == std::string_view("aarch64") ? "arm64" : "x86_64"};
}

void let_bucket_invoke(const Console& console, const std::string& name, const std::string& role) {
  try {
    console.lambda("AddPermission", "POST", path_of(name, "/policy"),
                   {{"StatementId", "bucket-events"},
                    {"Action", "lambda:InvokeFunction"},
                    {"Principal", "s3.amazonaws.com"},
                    {"SourceAccount", account_of(role)},
                    {"SourceArn", cat("arn:", console.account.partition(),
                                      ":s3:::", console.bucket.location().bucket)}});
  } catch (const Refusal& refusal) {
    if (refusal.status != 409) throw;  // It has that permission already.
  }
}

}  // namespace

std::string provide_function(const Console& console, const Deployment& deployment,
                             const Function& function, const std::string& role) {
  const std::string name = deployment.lambda_name(function.name);
  json settings = {{"Role", role},
                   {"Description", deployment.description()},
                   {"Runtime", "provided.al2023"},
                   {"Handler", "bootstrap"},
                   {"MemorySize", function.memory},
                   {"Timeout", function.timeout},
                   {"EphemeralStorage", {{"Size", kScratchSpace / kMiB}}},
                   {"Environment", {{"Variables", {{"RP_PLACE", deployment.place.url()}}}}}};
  json code = {{"S3Bucket", deployment.place.bucket},
               {"S3Key", deployment.place.prefix + deployment.package_key()}};

  if (const auto old = configuration_of(console, name)) {
    if (old->value("Description", "") != deployment.description()) {
      throw Error("the function ", name, " exists, and deploy did not make it");
    }
    when_allowed("cannot be assumed", [&] {
      console.lambda("UpdateFunctionConfiguration", "PUT", path_of(name, "/configuration"),
                     settings);
    });
    wait_until_settled(console, name);
    code["Architectures"] = architectures();
    console.lambda("UpdateFunctionCode", "PUT", path_of(name, "/code"), code);
  } else {
    settings.update({{"FunctionName", name}, {"Code", code}, {"Architectures", architectures()}});
    when_allowed("cannot be assumed", [&] {
      console.lambda("CreateFunction", "POST", "/2015-03-31/functions", settings);
    });
  }
  wait_until_settled(console, name);
  // Lambda would take a long pipeline for a loop. A run's list of jobs is finite.
  console.lambda("PutFunctionRecursionConfig", "PUT",
                 cat("/2024-08-31/functions/", name, "/recursion-config"),
                 {{"RecursiveLoop", "Allow"}});
  let_bucket_invoke(console, name, role);
  return cat("arn:", console.account.partition(), ":lambda:", console.account.region(), ':',
             account_of(role), ":function:", name);
}

void remove_function(const Console& console, const Deployment& deployment,
                     const Function& function) {
  const std::string name = deployment.lambda_name(function.name);
  const auto old = configuration_of(console, name);
  if (old && old->value("Description", "") == deployment.description()) {
    console.lambda("DeleteFunction", "DELETE", path_of(name));
  }
}

}  // namespace rp::cloud
