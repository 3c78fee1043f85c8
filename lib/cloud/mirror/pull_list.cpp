#include <algorithm>

#include "base/utf8.h"
#include "cloud/mirror/meter.h"
#include "cloud/mirror/pull.h"
#include "make/makefile.h"
#include "plan/survey.h"

namespace rp::cloud {
namespace {

// A catalog may have been written by anybody who can write to the bucket.
bool is_safe(std::string_view path) {
  return path.find('\0') == std::string_view::npos &&
         std::ranges::count(kMakefileNames, path) == 0 &&
         std::ranges::none_of(split(path, '/'), [](const std::string& step) {
           return step.empty() || step.starts_with('.');
         });
}

// Empty if it has no safe place here.
std::string destination(const std::string& path, const StoredSource& source,
                        const std::string& data) {
  if (data.empty() || !source.root_size) return is_safe(path) ? path : "";
  const std::string relative = path.substr(std::min(*source.root_size, path.size()));
  return is_safe(relative) ? join_path(data, relative) : "";
}

std::string some_of(const Strings& paths) {
  return cat(printable(paths[0]), paths.size() == 1 ? "" : cat(" and ", paths.size() - 1, " more"));
}

}  // namespace

void PullList::add(Download download) {
  amount_.bytes += download.object.size;
  downloads_.push_back(std::move(download));
}

void PullList::add_sources(const Index& index, const Variables& variables,
                           const MirrorSettings& settings) {
  std::map<std::string, const StoredSource*> wanted;
  Strings homeless;
  for (const auto& [path, source] : index.sources) {
    const std::string place = destination(path, source, variables.data);
    if (!place.empty()) wanted[place] = &source;
    if (place.empty() && !stamp_of(path)) homeless.push_back(path);
  }
  FoundFiles present;
  for (const auto& [path, source] : wanted) {
    if (const auto stamp = stamp_of(path)) present.push_back({path, *stamp});
  }
  Catalog catalog(stages_.private_path("pulled"), variables.threads);
  Strings kept;
  for (const Input* input : catalog.update(present)) {
    const bool differs = input->content() != wanted[input->path]->content;
    if (differs && !settings.overwrite) kept.push_back(input->path);
    if (!differs || !settings.overwrite) wanted.erase(input->path);
  }
  if (!settings.dry_run) catalog.save();
  for (const auto& [path, source] : wanted)
    add({source->object(), path, content_of, source->executable});
  amount_.files += wanted.size();

  if (!kept.empty()) {
    warnings_.push_back(some_of(kept) +
                        ": not as in the bucket, and kept; --overwrite replaces such files");
  }
  if (!homeless.empty()) {
    warnings_.push_back(
        some_of(homeless) +
        ": not pulled, being hidden or outside this directory; --data DIR puts inputs in DIR");
  }
}

// The directory of a nonce keeps the name that it first had here.
std::string PullList::local_path(const std::string& key) {
  const StageKey name = StageKey::of(key);
  const auto [found, end] = stages_.runs().equal_range(name.run);
  const std::string& directory =
      found != end ? found->second : new_runs_.try_emplace(name.run, name.directory).first->second;
  return join_path(stages_.root(), join_path(directory, name.rest));
}

void PullList::add_job(const StoredJob& job, bool with_outputs) {
  const JobFiles files{local_path(job.key)};
  if (is_whole(files, with_outputs)) return;
  auto record = JobRecord::parse(job.record);
  if (!record) throw Error("the catalog's record of ", printable(job.key), " is damaged");
  record->outputs.clear();
  for (const Object& object : job.outputs) {
    Written output{local_path(object.key), {.size = object.size}, object.digest};
    if (with_outputs && !is_intact(output)) add({object, output.path});
    record->outputs.push_back(std::move(output));
  }
  if (job.rejects) add({*job.rejects, files.rejects()});
  records_.emplace_back(files, std::move(*record));
  ++amount_.jobs;
}

// Records come last, with the stamps that spare `make` from hashing the files again.
void PullList::fetch(const Bucket& bucket, const TransferSettings& settings) {
  Meter meter("pulling", amount_.bytes);
  download(bucket, downloads_, meter.watching(settings));
  std::set<std::string_view> fetched;
  for (const Download& download : downloads_) fetched.insert(download.path);
  for (auto& [files, record] : records_) {
    for (Written& output : record.outputs) {
      if (fetched.contains(output.path))
        output.stamp = stamp_of(output.path).value_or(output.stamp);
    }
    record.save(files);
  }
}

}  // namespace rp::cloud
