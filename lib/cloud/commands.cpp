#include "cloud/commands.h"

#include <unistd.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "cloud/lambda/deploy.h"
#include "cloud/lambda/functions_of.h"
#include "cloud/lambda/run.h"
#include "cloud/lambda/watch.h"
#include "cloud/mirror/pull.h"
#include "cloud/mirror/push.h"
#include "io/process.h"

namespace rp::cloud {
namespace {

struct Context {
  const Account& account;
  const Bucket& bucket;
  const Options& options;
  Variables variables;
  MirrorSettings settings;

  std::string url() const { return bucket.location().url(); }
  Console console() const { return {account, bucket, settings.dry_run}; }
};

LocalSources sources_of(Workspace& workspace, const MirrorSettings& settings) {
  if (!settings.sources) return {};
  workspace.plan();
  LocalSources sources = local_sources(workspace);
  if (workspace.access == Access::kChange) workspace.catalog().save();
  return sources;
}

void do_push(const Context& context) {
  const MirrorSettings& settings = context.settings;
  Workspace workspace(context.variables, settings.dry_run ? Access::kLook : Access::kChange);
  const Pushed pushed = push(context.bucket, workspace, sources_of(workspace, settings), settings);
  if (settings.dry_run) return;
  print("pushed ", pushed.sent.describe(), " to ", context.url(),
        settings.remove ? "; deleted " + counted(pushed.deleted, "object") : "", '\n');
}

void do_pull(const Context& context) {
  const Amount amount = pull(context.bucket, context.variables, context.settings);
  if (!context.settings.dry_run) print("pulled ", amount.describe(), " from ", context.url(), '\n');
}

void do_status(const Context& context) {
  MirrorSettings settings = context.settings;
  settings.dry_run = true;
  const StageDirectory stages(context.variables.work);
  Index index = Index::load(context.bucket);
  const Listing listing = look_around(context.bucket, index, stages);
  const size_t missing = index.drop_missing(listing);
  Amount held{index.sources.size(), index.jobs.size()};
  for (const auto& [key, object] : index.objects()) held.bytes += object.size;
  print(context.url(), " holds ", held.describe(), '\n');
  if (missing > 0)
    print("it has lost ", missing, " of its catalog's entries; push --verify mends that\n");

  std::optional<Workspace> workspace;
  LocalSources sources;
  try {
    sources = sources_of(workspace.emplace(context.variables, Access::kLook), settings);
  } catch (const Error& error) {  // Before a first pull there is no pipeline, or no input.
    report(error.what());
  }
  const Amount to_push = PushList(index, sources, stages).amount();
  PullList to_pull(stages);
  if (settings.sources) to_pull.add_sources(index, context.variables, settings);
  for (const auto& [identity, job] : index.jobs) to_pull.add_job(job);
  if (!to_push.empty()) print("to push: ", to_push.describe(), '\n');
  if (!to_pull.amount().empty()) print("to pull: ", to_pull.amount().describe(), '\n');
  if (to_push.empty() && to_pull.amount().empty()) print("nothing to push or pull\n");
}

void do_deploy(const Context& context) {
  const Pipeline pipeline = Pipeline::load(context.variables.pipeline);
  const Package package(own_directory(), programs_of(pipeline));
  const Deployment deployment = deployment_of(pipeline, context.bucket.location(), package);
  deploy(context.console(), deployment, package);
  if (context.settings.dry_run) return;
  print("deployed ", counted(deployment.functions.size(), "function"), " as ", deployment.id(),
        "-*\n");
}

void do_undeploy(const Context& context) {
  const Deployment deployment{context.bucket.location(), context.variables.pipeline};
  if (!undeploy(context.console(), deployment)) {
    report("nothing of ", printable(deployment.pipeline), " is deployed for ", context.url());
  } else if (!context.settings.dry_run) {
    print("removed ", deployment.id(), "; the stage files stay in ", context.url(), '\n');
  }
}

void do_run(const Context& context) {
  const double patience = context.options.has("patience")
                              ? static_cast<double>(context.options.count("patience", 0, 1))
                              : WatchSettings().patience;
  run_on_lambda(context.account, context.bucket, context.variables, context.settings, patience);
}

struct CloudCommand {
  std::string name;
  void (*run)(const Context&);
  Strings options;  // Those that not every command takes.
};

const std::vector<CloudCommand> kCommands = {
    {"push", do_push, {"no-inputs", "delete", "verify"}},
    {"pull", do_pull, {"no-inputs", "delete", "overwrite"}},
    {"status", do_status, {"no-inputs"}},
    {"deploy", do_deploy, {}},
    {"undeploy", do_undeploy, {}},
    {"run", do_run, {"patience"}},
};

const CloudCommand& command_for(const Strings& operands, const Options& options) {
  Strings names;
  for (const CloudCommand& command : kCommands) names.push_back(command.name);
  if (operands.empty() || operands.size() > 2) {
    throw UsageError("give one of ", join(names, ", "), ", and perhaps s3://bucket/prefix");
  }
  const auto command = std::ranges::find(kCommands, operands[0], &CloudCommand::name);
  if (command == kCommands.end()) {
    throw UsageError("unknown command '", printable(operands[0]), "'",
                     suggestion(operands[0], names));
  }
  for (const CloudCommand& other : kCommands) {
    for (const std::string& option : other.options) {
      if (options.has(option) && std::ranges::count(command->options, option) == 0) {
        throw UsageError(command->name, " takes no --", option);
      }
    }
  }
  return *command;
}

// Like make, the commands work in the pipeline's directory.
Variables enter_directory(const Options& options) {
  const std::string path = options.text("pipeline", Variables().pipeline);
  if (chdir(parent_of(path).c_str()) != 0) throw_errno(printable(parent_of(path)));
  return {.pipeline = std::string(base_name(path)),
          .data = options.text("data"),
          .result = options.text("result"),
          .work = options.text("work", Variables().work),
          .threads = usable_cores()};
}

MirrorSettings mirror_settings(const Options& options) {
  MirrorSettings settings{.sources = !options.has("no-inputs"),
                          .remove = options.has("delete"),
                          .verify = options.has("verify"),
                          .overwrite = options.has("overwrite"),
                          .dry_run = options.has("dry-run")};
  TransferSettings& transfers = settings.transfers;
  transfers.threads = options.count("jobs", transfers.threads, 1);
  transfers.part_size = options.size("part-size", transfers.part_size);
  if (transfers.part_size < 5 * kMiB || transfers.part_size > 4 * kGiB) {
    throw UsageError("--part-size is from 5M to 4G");
  }
  return settings;
}

}  // namespace

void run_cloud_command(const Strings& operands, const Options& options) {
  const CloudCommand& command = command_for(operands, options);
  const Variables variables = enter_directory(options);
  const Options pipeline =
      stamp_of(variables.pipeline) ? Pipeline::load(variables.pipeline).settings : Options();
  if (operands.size() == 1 && !pipeline.has("bucket")) {
    throw UsageError("name a place as s3://bucket/prefix, or give the pipeline a 'bucket'");
  }
  const Account account({options.text("profile", pipeline.text("credential_profile")),
                         options.text("region", pipeline.text("region")),
                         options.text("endpoint-url")});
  const Bucket bucket(
      account, Location::parse(operands.size() == 2 ? operands[1] : pipeline.text("bucket")));
  command.run({account, bucket, options, variables, mirror_settings(options)});
}

}  // namespace rp::cloud
