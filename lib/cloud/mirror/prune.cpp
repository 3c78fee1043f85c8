#include "cloud/mirror/prune.h"

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "cloud/mirror/meter.h"
#include "io/scratch.h"

namespace rp::cloud {
namespace {

// A younger object that no catalog names may belong to a push that is still under way.
constexpr time_t kOrphanAge = 24 * 60 * 60;

bool is_source_key(std::string_view key) {
  return key.starts_with("0/") && Digest::parse(key.substr(2));
}

}  // namespace

Strings prune(Index& index, const Listing& listing, const LocalSources& sources,
              const Workspace& workspace, const MirrorSettings& settings) {
  const auto jobs = local_jobs(workspace.stages);
  if (jobs.empty() && !index.jobs.empty()) {
    throw Error(printable(workspace.stages.root()),
                ": holds no stage files, so nothing was deleted; run make or pull first");
  }
  const auto named_before = index.objects();
  index.salts = workspace.view.salts;
  std::erase_if(index.jobs, [&](const auto& entry) { return !jobs.contains(entry.first); });
  std::erase_if(index.sources, [&](const auto& entry) {
    const auto local = sources.find(entry.first);
    return settings.sources &&
           (local == sources.end() || local->second.stored.content != entry.second.content);
  });

  auto wanted = index.objects();
  for (const auto& [path, source] : sources) wanted[source.stored.object().key];
  Strings doomed;
  for (const auto& [key, listed] : listing) {
    const auto stage_key = StageKey::parse(key);
    const bool ours = stage_key || (settings.sources && is_source_key(key));
    // The push that is about to happen may find it useful.
    const bool unsent =
        !named_before.contains(key) && stamp_of(join_path(workspace.stages.root(), key));
    const bool abandoned =
        named_before.contains(key) || listed.modified < time(nullptr) - kOrphanAge;
    if (is_run_key(key) || (ours && abandoned && !unsent && !wanted.contains(key)))
      doomed.push_back(key);
  }
  return doomed;
}

Strings abandoned_runs(const Listing& listing) {
  Strings keys;
  for (const auto& [key, listed] : listing) {
    if (!is_run_key(key)) continue;
    if (listed.modified > time(nullptr) - kOrphanAge) return {};
    keys.push_back(key);
  }
  return keys;
}

void remove_damaged(const Bucket& bucket, const Index& index, Listing& listing,
                    const MirrorSettings& settings) {
  const ScratchDirectory scratch;
  std::vector<Download> checks;
  uint64_t bytes = 0;
  for (const auto& [key, object] : index.objects()) {
    if (!listing.contains(key)) continue;
    checks.push_back({object, cat(scratch.path(), '/', checks.size()),
                      is_source_key(key) ? content_of : digest_file});
    bytes += object.size;
  }
  std::mutex noting;
  Strings damaged;
  {
    Meter meter("verifying", bytes);
    for_each_parallel(checks.size(), settings.transfers.threads, [&](size_t i) {
      try {
        if (listing.at(checks[i].object.key).size != checks[i].object.size) throw DamagedObject("");
        download(bucket, {checks[i]}, meter.watching({.threads = 1}));
        remove_file(checks[i].path);
      } catch (const DamagedObject&) {
        const std::lock_guard lock(noting);
        damaged.push_back(checks[i].object.key);
      }
    });
  }
  for (const std::string& key : damaged) {
    report(printable(bucket.location().url(key)), ": is damaged");
    listing.erase(key);
  }
  if (!settings.dry_run) bucket.remove(damaged);
}

}  // namespace rp::cloud
