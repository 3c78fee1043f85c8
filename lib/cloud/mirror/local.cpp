#include "cloud/mirror/local.h"

#include "plan/survey.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace rp::cloud {

LocalSources local_sources(Workspace& workspace) {
  LocalSources sources;
  const auto add = [&](const Input& input) -> std::pair<const std::string, LocalSource>& {
    const LocalSource source{{input.stamp.size, input.content()}, &input};
    return *sources.try_emplace(sources.end(), normal_path(input.path), source);
  };
  for (const Input* input : workspace.inputs()) {
    auto& [path, source] = add(*input);
    source.stored.root_size =
        path.size() - normal_path(input->path.substr(workspace.root_size())).size();
  }
  workspace.catalog().update(walk(workspace.variables.pipeline));
  workspace.catalog().for_each([&](const Input& input) {
    StoredSource& stored = add(input).second.stored;
    stored.executable = !stored.root_size && access(input.path.c_str(), X_OK) == 0;
  });
  return sources;
}

std::map<std::string, StoredSource> sources_below(const LocalSources& sources,
                                                  const std::string& path) {
  if (const auto file = sources.find(normal_path(path)); file != sources.end())
    return {{"", file->second.stored}};
  const std::string directory = join_path(normal_path(path), "");
  std::map<std::string, StoredSource> found;
  for (auto file = sources.lower_bound(directory);
       file != sources.end() && file->first.starts_with(directory); ++file) {
    found.emplace(file->first.substr(directory.size()), file->second.stored);
  }
  return found;
}

std::map<std::string, std::string> local_jobs(const StageDirectory& stages) {
  std::map<std::string, std::string> jobs;
  for (const auto& [run, directory] : stages.runs()) {
    for (const std::string& name : list_directory(join_path(stages.root(), directory))) {
      const std::string key = join_path(directory, name);
      const auto parsed = StageKey::parse(key);
      if (parsed && key == JobFiles{key}.record()) jobs.emplace(parsed->identity(), key);
    }
  }
  return jobs;
}

bool is_whole(const JobFiles& files, bool with_outputs) {
  auto record = JobRecord::load(files);
  return record && (record->tally.counts.set_aside == 0 || stamp_of(files.rejects())) &&
         (!with_outputs || std::ranges::all_of(record->outputs, is_intact));
}

std::string normal_path(const std::string& path) {
  if (path.find("./") == std::string::npos && path.find("//") == std::string::npos) return path;
  return std::filesystem::path(path).lexically_normal();
}

}  // namespace rp::cloud
