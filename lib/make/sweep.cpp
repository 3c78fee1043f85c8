#include "make/sweep.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/report.h"
#include "base/utf8.h"
#include "make/rules.h"
#include "plan/survey.h"

namespace rp {
namespace {

constexpr std::string_view kJobFiles[] = {"done", "job", "rejects", "failed", "stderr", "scratch"};

bool is_temporary(std::string_view name) {
  return name.starts_with('.') && name.ends_with(kTemporarySuffix);
}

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

void remove_tree(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

void remove_run(const std::string& run) {
  const Strings names = list_directory(run);
  // Records go first: a file without one does not count.
  for (const auto& name : names) {
    if (is_job_file(name) || is_temporary(name)) remove_tree(join_path(run, name));
  }
  for (const auto& bin : names) {
    if (!parse_count(bin)) continue;
    for (const auto& name : list_directory(join_path(run, bin))) {
      if (is_stage_file(name) || is_temporary(name)) remove_file(cat(run, '/', bin, '/', name));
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
  if (!is_intact(file) || std::filesystem::is_symlink(file.path, ignored)) return;
  remove_file(file.path);
  std::string directory = parent_of(file.path);
  while (!directory.starts_with('/') && !directory.starts_with("..") &&
         rmdir(directory.c_str()) == 0) {
    directory = parent_of(directory);
  }
}

// A kill between linking a file and renaming it leaves its temporary name.
void remove_temporaries(const std::string& directory,
                        const std::function<bool(std::string_view)>& ours) {
  for (const auto& name : list_directory(directory)) {
    if (!is_temporary(name)) continue;
    const std::string_view numbered =
        std::string_view(name).substr(1, name.size() - 1 - kTemporarySuffix.size());
    if (ours(numbered.substr(0, numbered.rfind('.')))) remove_file(join_path(directory, name));
  }
}

}  // namespace

void remove_job_files(StageDirectory& stages, const Job& job) {
  for (const std::string_view extension : kJobFiles)
    remove_tree(stages.files_of(job).beside(extension));
  for (size_t output = 0; output < job.outputs.size(); ++output)
    remove_file(stages.path_of(job, output));
}

void sweep(Workspace& workspace, const Plan& plan) {
  std::set<std::string> current;
  std::set<std::string> directories;
  std::set<std::string> mirrors;
  for (const Result& result : plan.results) {
    if (!result.source.empty()) mirrors.insert(result.directory);
    current.insert(result.path);
    directories.insert(parent_of(result.path));
  }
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
  for (const auto& directory : directories) {
    remove_temporaries(directory, [&](std::string_view name) {
      return current.contains(join_path(directory, name));
    });
  }
  remove_temporaries(workspace.stages.private_path(""),
                     [](std::string_view /*name*/) { return true; });
  remove_temporaries(workspace.stages.root(),
                     [](std::string_view name) { return name == kPlanFile; });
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
