#include "make/sweep.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/report.h"
#include "base/utf8.h"
#include "io/scratch.h"
#include "io/temporary.h"
#include "make/rules.h"
#include "plan/survey.h"

namespace rp {
namespace {

constexpr std::string_view kJobFiles[] = {"done", "job", "rejects", "failed", "stderr", "scratch"};

bool is_job_file(std::string_view name) {
  const size_t dot = name.find('.');
  return parse_count(name.substr(0, dot)) &&
         std::ranges::count(kJobFiles, name.substr(dot + 1)) > 0;
}

// <file>-<last>.<extension>, perhaps compressed.
bool is_stage_file(std::string_view name) {
  const Strings parts = split(without_compression_extension(name), '.');
  const std::string_view stem = parts[0];
  return parts.size() == 2 && (stem.ends_with("-0") || stem.ends_with("-1")) &&
         parse_count(stem.substr(0, stem.size() - 2));
}

void remove_run(const std::string& run) {
  const Strings names = list_directory(run);
  // Records go first: a file without one does not count.
  for (const auto& name : names) {
    if (is_job_file(name) || is_temporary_name(name)) remove_tree(join_path(run, name));
  }
  for (const auto& bin : names) {
    if (!parse_count(bin)) continue;
    for (const auto& name : list_directory(join_path(run, bin))) {
      if (is_stage_file(name) || is_temporary_name(name))
        remove_file(cat(run, '/', bin, '/', name));
    }
    rmdir(join_path(run, bin).c_str());
  }
  rmdir(run.c_str());
  rmdir(parent_of(run).c_str());
}

void remove_unused_runs(StageDirectory& stages, std::set<RunName> used) {
  for (auto& [path, view] : load_views(stages)) used.merge(view.runs);
  stages.refresh();
  for (const auto& [name, path] : stages.runs()) {
    if (!used.contains(name)) remove_run(join_path(stages.root(), path));
  }
}

// Also removes the directories that this leaves empty, up to the current one. A link is the user's.
void remove_if_unedited(Written& file) {
  std::error_code ignored;
  if (std::filesystem::is_symlink(file.path, ignored)) return;
  // An interrupted run may have left only the directories.
  if (std::filesystem::exists(file.path, ignored) && !is_intact(file)) return;
  remove_file(file.path);
  std::string directory = parent_of(file.path);
  while (!directory.starts_with('/') && !directory.starts_with("..") && directory != "." &&
         (rmdir(directory.c_str()) == 0 || errno == ENOENT)) {
    directory = parent_of(directory);
  }
}

// A kill between linking a file and renaming it leaves its temporary name.
void remove_temporaries_of(const View& view, const StageDirectory& stages) {
  Strings targets = {join_path(stages.root(), kPlanFile)};
  for (const auto& [path, result] : view.results) targets.push_back(path);
  remove_temporaries(targets);
  for (const auto& name : list_directory(stages.private_path(""))) {
    if (is_temporary_name(name)) remove_file(stages.private_path(name));
  }
}

}  // namespace

void remove_job_files(StageDirectory& stages, const Plan& plan, const std::vector<size_t>& jobs) {
  Strings paths;
  for (const size_t index : jobs) {
    const Job& job = plan.jobs[index];
    if (!stages.runs().contains(RunName::of(job))) continue;
    for (const std::string_view extension : kJobFiles)
      remove_tree(paths.emplace_back(stages.files_of(job).beside(extension)));
    for (size_t output = 0; output < job.outputs.size(); ++output)
      remove_file(paths.emplace_back(stages.path_of(job, output)));
  }
  remove_temporaries(paths);
}

void sweep(Workspace& workspace, const Plan& plan) {
  std::set<std::string> current;
  std::set<std::string> mirrors;
  for (const Result& result : plan.results) {
    if (!result.source.empty()) mirrors.insert(result.directory);
    current.insert(result.path);
  }
  remove_temporaries_of(workspace.view, workspace.stages);
  auto& results = workspace.view.results;
  for (auto result = results.begin(); result != results.end();) {
    const bool stale = !current.contains(result->first);
    Published& former = result->second;
    // Its input is gone, or is excluded or skipped now. The results of other data stay.
    if (stale && mirrors.contains(former.directory) &&
        (!stamp_of(former.source) || workspace.is_among_data(former.source)) &&
        !std::ranges::binary_search(workspace.inputs(), former.file.path, {}, &Input::path)) {
      remove_if_unedited(former.file);
    }
    result = stale && !stamp_of(result->first) ? results.erase(result) : std::next(result);
  }
  workspace.save_view();
  remove_unused_runs(workspace.stages, workspace.view.runs);
}

void clean(const Variables& variables) {
  StageDirectory stages(variables.work);
  if (!is_directory(stages.private_path(""))) return;
  const File lock = lock_stage_directory(stages);
  const std::string identity = pipeline_identity(variables.pipeline, stages);
  bool shared = false;
  std::set<std::string> results;
  for (auto& [path, view] : load_views(stages)) {
    shared = shared || view.pipeline != identity;
    if (view.pipeline != identity) continue;
    remove_temporaries_of(view, stages);
    for (auto& [name, result] : view.results) {
      remove_if_unedited(result.file);
      results.insert(name);
    }
    const std::string stem = std::string(base_name(path)).substr(0, base_name(path).find('.') + 1);
    for (const auto& name : list_directory(stages.private_path(""))) {
      if (name.starts_with(stem)) remove_file(stages.private_path(name));
    }
  }
  for (const auto& name : results) {
    if (stamp_of(name)) report("kept ", printable(name), ", which has been edited or is a link");
  }
  remove_unused_runs(stages, {});
  if (shared) return;
  if (const std::string rules = join_path(stages.root(), kPlanFile); is_plan_file(rules))
    remove_file(rules);
  remove_tree(stages.private_path(""));
  rmdir(stages.root().c_str());
}

}  // namespace rp
