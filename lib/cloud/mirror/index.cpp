#include "cloud/mirror/index.h"

#include <algorithm>

#include "base/parallel.h"
#include "io/sealed.h"

namespace rp::cloud {
namespace {

constexpr std::string_view kKey = "catalog";
constexpr std::string_view kMagic = "ripplemake mirror 1\n";

}  // namespace

Index Index::load(const Bucket& bucket) {
  const auto response = bucket.get(kKey);
  if (!response) return {};
  const auto body = unsealed(response->body, kMagic);
  if (!body) {
    const bool newer = response->body.starts_with(kMagic.substr(0, kMagic.rfind(' '))) &&
                       !response->body.starts_with(kMagic);
    throw Error(bucket.location().url(kKey), newer ? ": is of a later version; upgrade Ripplemake"
                                                   : ": is damaged; delete it and push again");
  }
  Index index{.etag = response->header("etag")};
  BinaryReader in(*body);
  for (uint64_t left = in.number(); left > 0; --left) {
    StoredSource& source =
        index.sources.emplace_hint(index.sources.end(), in.text(), StoredSource())->second;
    source = {in.number(), in.digest(), in.number() != 0};
    if (in.number() != 0) source.root_size = in.number();
  }
  for (uint64_t left = in.number(); left > 0; --left) {
    StoredJob job = StoredJob::read(in);
    index.jobs.emplace_hint(index.jobs.end(), job.identity(), std::move(job));
  }
  while (!in.done()) index.salts.insert({in.number(), in.digest()});
  return index;
}

bool Index::save(const Bucket& bucket) const {
  Buffer out;
  put(out, sources.size());
  for (const auto& [path, source] : sources) {
    put(out, path);
    put(out, source.size);
    put(out, source.content);
    put(out, source.executable ? 1 : 0);
    put(out, source.root_size ? 1 : 0);
    if (source.root_size) put(out, *source.root_size);
  }
  put(out, jobs.size());
  for (const auto& [identity, job] : jobs) job.write(out);
  for (const auto& [stage, salt] : salts) {
    put(out, stage);
    put(out, salt);
  }
  return bucket.put_if(kKey, sealed(kMagic, out.view()), etag);
}

Listing Index::add_runs(const Bucket& bucket, std::string_view start) {
  Listing listing = bucket.list(start);
  Strings keys;
  for (const auto& [key, listed] : listing) {
    if (const auto mark = Mark::parse(key); mark && mark->kind == Mark::kDone) keys.push_back(key);
  }
  std::mutex adding;
  for_each_parallel(keys.size(), TransferSettings().threads, [&](size_t i) {
    const auto response = bucket.get(keys[i]);
    if (!response) return;  // Its run has ended meanwhile.
    BinaryReader in(response->body);
    StoredJob job = StoredJob::read(in);
    const std::lock_guard lock(adding);
    jobs.emplace(job.identity(), std::move(job));
  });
  return listing;
}

size_t Index::drop_missing(const Listing& listing) {
  const auto is_missing = [&](const Object& object) {
    const auto found = listing.find(object.key);
    return found == listing.end() || found->second.size != object.size;
  };
  return std::erase_if(sources,
                       [&](const auto& entry) { return is_missing(entry.second.object()); }) +
         std::erase_if(jobs, [&](const auto& entry) {
           return std::ranges::any_of(entry.second.objects(), is_missing);
         });
}

std::map<std::string, Object> Index::objects() const {
  std::map<std::string, Object> all;
  for (const auto& [path, source] : sources) all.emplace(source.object().key, source.object());
  for (const auto& [identity, job] : jobs) {
    for (const Object& object : job.objects()) all.emplace(object.key, object);
  }
  return all;
}

bool merge_salts(std::map<size_t, Digest>& into, const std::map<size_t, Digest>& more) {
  const auto before = into;
  for (const auto& [stage, salt] : more) into[stage] = std::max(into[stage], salt);
  return into != before;
}

Digest content_of(const std::string& path) {
  return Catalog("", 1).update({{path, stamp_of(path).value_or(Stamp())}}).front()->content();
}

bool stays_inside(std::string_view path) {
  return !path.starts_with('/') && std::ranges::count(split(path, '/'), "..") == 0;
}

}  // namespace rp::cloud
