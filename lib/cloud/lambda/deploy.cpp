#include "cloud/lambda/deploy.h"

#include <algorithm>

#include "cloud/aws/transfer.h"
#include "cloud/lambda/functions.h"
#include "cloud/lambda/role.h"
#include "cloud/lambda/triggers.h"
#include "io/scratch.h"

namespace rp::cloud {
namespace {

std::optional<Deployment> read_record(const Console& console, const Deployment& deployment) {
  const Bucket& bucket = console.bucket;
  console.show("s3:GetObject", bucket.service(),
               bucket.object_call("GET", deployment.record_key()));
  return deployment.recorded(bucket);
}

void write_record(const Console& console, const Deployment& deployment) {
  const std::string text = deployment.record();
  Call put = console.bucket.object_call("PUT", deployment.record_key());
  put.text = text;
  console.s3("PutObject", put);
}

void upload_package(const Console& console, const std::string& key, const std::string& zip) {
  const Bucket& bucket = console.bucket;
  console.show("s3:PutObject", bucket.service(), bucket.object_call("PUT", key));
  if (console.dry_run) return;
  std::vector<Upload> uploads = {
      {{key, stamp_of(zip).value_or(Stamp()).size, digest_file(zip)}, zip}};
  upload(bucket, uploads, {});
}

}  // namespace

void deploy(const Console& console, const Deployment& deployment, const Package& package) {
  const auto old = read_record(console, deployment);
  const ScratchDirectory scratch;
  const std::string zip = join_path(scratch.path(), "package.zip");
  package.write(zip);

  std::vector<Function> dropped = old ? old->functions : std::vector<Function>();
  std::erase_if(dropped, [&](const Function& function) {
    return std::ranges::count(deployment.functions, function.name, &Function::name) > 0;
  });
  // Whatever may come to exist is recorded first, so that undeploy finds it after a failure.
  const bool had_own_role = old && old->role.empty();
  Deployment unfinished = deployment;
  unfinished.package.clear();
  unfinished.functions.insert(unfinished.functions.end(), dropped.begin(), dropped.end());
  if (had_own_role) unfinished.role.clear();
  write_record(console, unfinished);

  const std::string role = provide_role(console, deployment);
  upload_package(console, deployment.package_key(), zip);
  std::map<std::string, std::string> arns;
  for (const Function& function : deployment.functions) {
    arns[deployment.lambda_name(function.name)] =
        provide_function(console, deployment, function, role);
  }
  set_triggers(console, deployment, arns);
  for (const Function& function : dropped) remove_function(console, deployment, function);
  if (had_own_role && base_name(role) != deployment.id()) remove_role(console, deployment);
  write_record(console, deployment);
}

bool undeploy(const Console& console, const Deployment& deployment) {
  auto old = read_record(console, deployment);
  if (!old) return false;
  old->package.clear();
  write_record(console, *old);
  set_triggers(console, *old, {});
  for (const Function& function : old->functions) remove_function(console, *old, function);
  if (old->role.empty()) remove_role(console, *old);
  for (const std::string& key : {old->package_key(), old->record_key()}) {
    console.s3("DeleteObject", console.bucket.object_call("DELETE", key));
  }
  return true;
}

}  // namespace rp::cloud
