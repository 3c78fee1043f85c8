#include "cloud/mirror/push.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "cloud/aws/multipart.h"
#include "cloud/mirror/meter.h"
#include "cloud/mirror/prune.h"

namespace rp::cloud {
namespace {

constexpr uint64_t kMostRaces = 20;

void describe(const PushList& list, const std::string& root, const Strings& doomed) {
  for (const auto* source : list.sources) print("upload ", printable(source->first), '\n');
  for (const StoredJob& job : list.jobs) {
    for (const Object& object : job.objects())
      print("upload ", printable(join_path(root, object.key)), '\n');
  }
  for (const std::string& key : doomed) print("delete ", printable(key), '\n');
}

// What is listed already, from a push that was killed or from another pusher, is not sent again.
void send(const Bucket& bucket, PushList& list, const Listing& listing, const std::string& root,
          const TransferSettings& settings) {
  Meter meter("pushing", list.amount().bytes);
  std::vector<Upload> uploads;
  std::set<Digest> contents;
  for (const auto* entry : list.sources) {
    const auto& [stored, input] = entry->second;
    const Object object = stored.object();
    const auto listed = listing.find(object.key);
    if ((listed != listing.end() && listed->second.size == object.size) ||
        !contents.insert(object.digest).second) {
      meter.advance(object.size);
    } else {
      uploads.push_back({object, input->path, input->piece().expected});
    }
  }
  upload(bucket, uploads, meter.watching(settings));
  store_jobs(bucket, root, list.jobs, meter.watching(settings), listing);
}

}  // namespace

PushList::PushList(const Index& index, const LocalSources& local, const StageDirectory& stages) {
  for (const auto& entry : local) {
    const auto known = index.sources.find(entry.first);
    if (known == index.sources.end() || known->second.content != entry.second.stored.content ||
        known->second.executable != entry.second.stored.executable) {
      sources.push_back(&entry);
    }
  }
  for (const auto& [identity, key] : local_jobs(stages)) {
    if (index.jobs.contains(identity) || !is_whole({join_path(stages.root(), key)})) continue;
    if (auto job = StoredJob::load(stages.root(), key)) jobs.push_back(std::move(*job));
  }
}

Amount PushList::amount() const {
  Amount amount{sources.size(), jobs.size()};
  for (const auto* source : sources) amount.bytes += source->second.stored.size;
  for (const StoredJob& job : jobs) {
    for (const Object& object : job.objects()) amount.bytes += object.size;
  }
  return amount;
}

// The prefix may hold any number of other people's keys, so it is not listed whole.
Listing look_around(const Bucket& bucket, Index& index, const StageDirectory& stages) {
  Listing listing = index.add_runs(bucket);
  std::set<size_t> numbers = {0};
  for (const auto& [identity, job] : index.jobs) numbers.insert(StageKey::of(job.key).run.stage);
  for (const auto& [run, directory] : stages.runs()) numbers.insert(run.stage);
  for (const size_t stage : numbers) listing.merge(bucket.list(cat(stage, '/')));
  return listing;
}

Pushed push(const Bucket& bucket, const Workspace& workspace, const LocalSources& sources,
            const MirrorSettings& settings, bool thorough) {
  const StageDirectory& stages = workspace.stages;
  TransferSettings transfers = settings.transfers;
  transfers.journal = stages.private_path("uploads");
  thorough = thorough || settings.verify || settings.remove;
  for (uint64_t races = 1; races <= kMostRaces; ++races) {
    Pushed pushed{Index::load(bucket)};
    Index& index = pushed.index;
    bool changed = merge_salts(index.salts, workspace.view.salts);
    if (!thorough && !changed && PushList(index, sources, stages).amount().empty()) return pushed;

    const size_t jobs_before = index.jobs.size();
    Listing listing = look_around(bucket, index, stages);
    changed = changed || index.jobs.size() != jobs_before;
    if (settings.verify) remove_damaged(bucket, index, listing, settings);
    const size_t missing = index.drop_missing(listing);
    const Strings doomed = settings.remove ? prune(index, listing, sources, workspace, settings)
                                           : abandoned_runs(listing);
    PushList list(index, sources, stages);
    pushed.sent = list.amount();
    pushed.deleted = doomed.size();
    if (settings.dry_run) {
      describe(list, stages.root(), doomed);
      return pushed;
    }

    send(bucket, list, listing, stages.root(), transfers);
    for (const auto* source : list.sources) index.sources[source->first] = source->second.stored;
    for (StoredJob& job : list.jobs) index.jobs[job.identity()] = std::move(job);
    changed = changed || missing > 0 || !pushed.sent.empty() || settings.remove;
    if (changed && !index.save(bucket)) {  // Another push came between.
      back_off(races);
      continue;
    }
    if (missing > 0) report("the bucket had lost ", missing, " of its catalog's entries");
    bucket.remove(doomed);
    Multipart::abort_noted(bucket, transfers.journal);
    return pushed;
  }
  throw Error(bucket.location().url(), ": other pushes keep changing the catalog; push again");
}

}  // namespace rp::cloud
