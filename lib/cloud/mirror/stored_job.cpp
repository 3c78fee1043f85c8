#include "cloud/mirror/stored_job.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/utf8.h"

namespace rp::cloud {

std::optional<StageKey> StageKey::parse(std::string_view key) {
  const Strings steps = split(key, '/');
  if (steps.size() != 3 && steps.size() != 4) return std::nullopt;
  const auto run = RunName::parse(steps[0], steps[1]);
  if (!run || !is_digit(steps[2][0]) || !is_digit(steps.back()[0])) return std::nullopt;
  return StageKey{*run, cat(steps[0], '/', steps[1]), join({steps.begin() + 2, steps.end()}, "/")};
}

StageKey StageKey::of(std::string_view key) {
  const auto parsed = parse(key);
  if (!parsed) throw Error("'", printable(key), "' is not the name of a stage file");
  return *parsed;
}

std::optional<StoredJob> StoredJob::load(const std::string& root, const std::string& key) {
  const JobFiles files{join_path(root, key)};
  StoredJob job{.key = key, .record = read_file(files.record()).value_or("")};
  const auto record = JobRecord::parse(job.record);
  if (!record) return std::nullopt;
  for (const Written& output : record->outputs) {
    job.outputs.push_back(
        {join_path(parent_of(key), output.path), output.stamp.size, output.digest});
  }
  if (const auto stamp = stamp_of(files.rejects())) {
    job.rejects = {JobFiles{key}.rejects(), stamp->size, digest_file(files.rejects())};
  }
  return job;
}

std::vector<Object> StoredJob::objects() const {
  std::vector<Object> all = outputs;
  if (rejects) all.push_back(*rejects);
  return all;
}

StoredJob StoredJob::read(BinaryReader& in) {
  StoredJob job{.key = std::string(in.text()), .record = std::string(in.text())};
  for (uint64_t left = in.number(); left > 0; --left) job.outputs.push_back(read_object(in));
  if (in.number() != 0) job.rejects = read_object(in);
  return job;
}

void StoredJob::write(Buffer& out) const {
  put(out, key);
  put(out, record);
  put(out, outputs);
  put(out, rejects ? 1 : 0);
  if (rejects) put(out, *rejects);
}

void store_jobs(const Bucket& bucket, const std::string& root, std::vector<StoredJob>& jobs,
                const TransferSettings& settings, const Listing& present) {
  std::vector<Object*> absent;
  std::vector<Object*> there;
  for (StoredJob& job : jobs) {
    const auto sort = [&](Object& object) {
      (present.contains(object.key) ? there : absent).push_back(&object);
    };
    std::ranges::for_each(job.outputs, sort);
    if (job.rejects) sort(*job.rejects);
  }
  for_each_parallel(there.size(), settings.threads, [&](size_t i) {
    settings.progress(there[i]->size);
    *there[i] = describe_object(bucket, there[i]->key);
  });
  std::vector<Upload> uploads;
  uploads.reserve(absent.size());
  for (const Object* object : absent) {
    uploads.push_back({*object, join_path(root, object->key), std::nullopt, true});
  }
  upload(bucket, uploads, settings);
  for (size_t i = 0; i < absent.size(); ++i) *absent[i] = uploads[i].object;
}

void put(Buffer& out, const Object& object) {
  put(out, object.key);
  put(out, object.size);
  put(out, object.digest);
}

Object read_object(BinaryReader& in) { return {std::string(in.text()), in.number(), in.digest()}; }

}  // namespace rp::cloud
