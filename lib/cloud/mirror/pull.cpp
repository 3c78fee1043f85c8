#include "cloud/mirror/pull.h"

#include <algorithm>

#include "base/report.h"
#include "base/utf8.h"
#include "make/makefile.h"

namespace rp::cloud {
namespace {

// Inputs are the user's, and are never deleted.
void remove_other_jobs(const Index& index, const StageDirectory& stages, bool dry_run) {
  for (const auto& [identity, key] : local_jobs(stages)) {
    const auto job =
        index.jobs.contains(identity) ? std::nullopt : StoredJob::load(stages.root(), key);
    if (!job) continue;
    Strings keys = {key};
    for (const Object& object : job->objects()) keys.push_back(object.key);
    for (const std::string& doomed : keys) {
      if (!StageKey::parse(doomed)) continue;
      const std::string path = join_path(stages.root(), doomed);
      dry_run ? print("delete ", printable(path), '\n') : remove_file(path);
    }
  }
}

Amount pull_files(const Bucket& bucket, const Index& index, const Variables& variables,
                  const MirrorSettings& settings) {
  StageDirectory stages(variables.work);
  File lock;
  if (!settings.dry_run) {
    lock = lock_stage_directory(stages);
    stages.create();
    stages.refresh();
  }
  PullList list(stages);
  if (settings.sources) list.add_sources(index, variables, settings);
  for (const auto& [identity, job] : index.jobs) list.add_job(job);
  if (settings.dry_run) {
    for (const Download& download : list.downloads())
      print("download ", printable(download.path), '\n');
  } else {
    list.fetch(bucket, settings.transfers);
  }
  for (const std::string& warning : list.warnings()) report(warning);
  if (settings.remove) remove_other_jobs(index, stages, settings.dry_run);
  return list.amount();
}

}  // namespace

Amount pull(const Bucket& bucket, const Variables& variables, const MirrorSettings& settings) {
  Index index = Index::load(bucket);
  index.add_runs(bucket);
  if (index.jobs.empty() && (index.sources.empty() || settings.remove)) {
    throw Error(bucket.location().url(), index.sources.empty()
                                             ? ": nothing has been pushed there"
                                             : ": holds no stage files, so nothing was deleted");
  }
  const Amount amount = pull_files(bucket, index, variables, settings);
  if (settings.dry_run || !stamp_of(variables.pipeline)) return amount;
  const auto exists = [](const std::string& path) { return stamp_of(path).has_value(); };
  if (std::ranges::none_of(kMakefileNames, exists)) write_makefile(variables.pipeline);
  if (!index.salts.empty()) {
    Workspace workspace(variables, Access::kChange);
    if (merge_salts(workspace.view.salts, index.salts)) workspace.save_view();
  }
  return amount;
}

}  // namespace rp::cloud
