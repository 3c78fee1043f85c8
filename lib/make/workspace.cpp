#include "make/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/binary.h"
#include "base/clock.h"
#include "base/report.h"
#include "base/utf8.h"
#include "make/publish.h"
#include "plan/inputs.h"

namespace rp {
namespace {

Pipeline load_with(const Variables& variables) {
  Pipeline pipeline = Pipeline::load(variables.pipeline);
  if (!variables.data.empty()) {
    pipeline.settings.set("data", variables.data);
    pipeline.settings.remove("sample_input");
  }
  if (!variables.result.empty()) {
    pipeline.settings.set("result", variables.result);
    pipeline.entries.back().parameters.remove("result");
  }
  return pipeline;
}

bool is_within(const std::string& path, const std::string& directory) {
  return join_path(path, "").starts_with(join_path(directory, ""));
}

// Inputs are never looked for in a stage directory, so those that are there already would be lost.
void check_hides_no_input(const Pipeline& pipeline, const StageDirectory& stages) {
  if (is_directory(stages.private_path("")) || list_directory(stages.root()).empty()) return;
  const std::string root = real_path(stages.root());
  const FoundInputs found = find_inputs(pipeline.settings, {}, 1);
  const std::string data = real_path(found.files[0].path.substr(0, found.root_size) + '.');
  for (const FoundFile& file : found.files) {
    if (!is_within(root, data) || !is_within(real_path(parent_of(file.path)), root)) continue;
    throw UsageError(printable(stages.root()),
                     ": cannot be the stage directory, as it holds the input ",
                     printable(file.path), "; name another with WORK=");
  }
}

Strings own_files(const Workspace& workspace) {
  const std::string& root = workspace.stages.root();
  return {workspace.variables.pipeline, "Makefile", join_path(root, "plan.mk"),
          join_path(root, "report.html")};
}

// Where a file is, or would be. Its own name may be a link, which is not followed.
std::string place_of(const std::string& path) {
  return join_path(real_path(parent_of(path)), base_name(path));
}

// The real paths that the pipeline gives for its results: files or directories.
Strings result_places(const Pipeline& pipeline) {
  Strings places;
  for (const Entry& entry : pipeline.entries) {
    const bool last = &entry == &pipeline.entries.back();
    const std::string path =
        entry.parameters.text("result", last ? pipeline.settings.text("result", "out") : "");
    if (!path.empty()) places.push_back(is_directory(path) ? real_path(path) : place_of(path));
  }
  return places;
}

// Whether a file has a name that the pipeline gives to a result, which is known before it is
// planned.
bool is_result_name(const Pipeline& pipeline, const Strings& places, const std::string& path) {
  const std::string file = place_of(path);
  return std::ranges::any_of(places, [&](const std::string& place) {
    return pipeline.settings.has("per_input")
               ? is_within(file, place)
               : file == place || file.starts_with(join_path(place, "result."));
  });
}

}  // namespace

File lock_stage_directory(const StageDirectory& stages) {
  while (true) {
    make_directories(stages.private_path(""));
    File lock = File::open(stages.private_path("lock"), O_RDWR | O_CREAT);
    if (flock(lock.descriptor(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) report("waiting for another run in ", printable(stages.root()));
      if (TEMP_FAILURE_RETRY(flock(lock.descriptor(), LOCK_EX)) != 0) throw_errno(lock.name());
    }
    if (lock.status().st_nlink == 0) continue;  // `make clean` removed it meanwhile.
    // Jobs inherit it, so that one that outlives a killed make still keeps the next run out.
    fcntl(lock.descriptor(), F_SETFD, 0);
    return lock;
  }
}

std::string pipeline_identity(const std::string& pipeline, const StageDirectory& stages) {
  return std::filesystem::path(join_path(real_path("."), pipeline))
      .lexically_normal()
      .lexically_relative(real_path(stages.root()));
}

Workspace::Workspace(const Variables& given, Access wanted)
    : variables(given), access(wanted), pipeline(load_with(given)), stages(given.work) {
  check_hides_no_input(pipeline, stages);
  if (access == Access::kChange) {
    lock_ = lock_stage_directory(stages);
    stages.create();
    stages.refresh();
  }
  const std::string identity = pipeline_identity(variables.pipeline, stages);
  view_name_ = digest_of(identity, variables.data, variables.result).hex().substr(0, 16);
  view = View::load(view_path()).value_or(View{.pipeline = identity});
}

std::string Workspace::own_file(std::string_view extension) const {
  return stages.private_path(cat(view_name_, '.', extension));
}

Strings Workspace::never_inputs() const {
  Strings paths = own_files(*this);
  const Strings places = result_places(pipeline);
  for (const auto& [path, other] : load_views(stages)) {
    if (other.pipeline != view.pipeline) continue;
    for (const auto& [name, result] : other.results) {
      if (result.among_data || is_result_name(pipeline, places, name)) paths.push_back(name);
    }
  }
  return paths;
}

const Plan& Workspace::plan(const std::set<Digest>& skipped,
                            const std::function<void(Planner&)>& inspect) {
  const FoundInputs found = find_inputs(pipeline.settings, never_inputs(), variables.threads);
  const bool first = !catalog_;
  data_directory_ = found.directory.empty() ? "" : real_path(found.directory);
  plan_ = {};
  root_size_ = found.root_size;
  inputs_ = catalog_.emplace(own_file("catalog"), variables.threads).update(found.files);
  plan_ = make_plan({pipeline, *catalog_, inputs_, found.root_size, view.salts, skipped, inspect});
  check_results();
  check_overwrites_no_data();
  if (first) name_left_out(found.left_out);
  return plan_;
}

bool Workspace::is_among_data(const std::string& path) const {
  return !data_directory_.empty() && is_within(place_of(path), data_directory_);
}

void Workspace::name_left_out(const Strings& paths) const {
  if (paths.empty()) return;
  std::set<Stamp> expected;
  for (const auto& path : own_files(*this)) expected.insert(stamp_of(path).value_or(Stamp()));
  for (const Result& result : plan_.results)
    expected.insert(stamp_of(result.path).value_or(Stamp()));
  for (const auto& path : paths) {
    if (!expected.contains(stamp_of(path).value_or(Stamp())))
      report(printable(path), ": is not read, as it is an earlier result of this pipeline");
  }
}

void Workspace::check_overwrites_no_data() const {
  Strings doubted;
  for (const Result& result : plan_.results) {
    if (!view.results.contains(result.path) && stamp_of(result.path) && is_among_data(result.path))
      doubted.push_back(result.path);
  }
  if (doubted.empty()) return;
  std::set<std::string> written;
  for (const auto& [path, other] : load_views(stages)) {
    for (const auto& [name, result] : other.results) written.insert(place_of(name));
  }
  for (const auto& path : doubted) {
    if (written.contains(place_of(path))) continue;
    throw UsageError(printable(path), ": the result would overwrite a file in the data directory; ",
                     "name another result, or remove the file if it is an old one");
  }
}

Catalog& Workspace::catalog() {
  return catalog_ ? *catalog_ : catalog_.emplace(own_file("catalog"), variables.threads);
}

void Workspace::check_results() const {
  std::set<std::string> paths;
  std::multimap<uint64_t, std::string> existing;  // By inode: the rest of a live log's stamp moves.
  for (const Result& result : plan_.results) {
    check_publishable(result);
    if (!paths.insert(std::filesystem::path(result.path).lexically_normal()).second) {
      throw UsageError(printable(result.path), ": two results would have this name");
    }
    if (const auto stamp = stamp_of(result.path)) existing.emplace(stamp->inode, result.path);
  }
  const auto protect = [&](const std::string& path, const Stamp& stamp) {
    for (auto [same, end] = existing.equal_range(stamp.inode); same != end; ++same) {
      std::error_code vanished;
      if (!std::filesystem::equivalent(path, same->second, vanished)) continue;
      throw UsageError(printable(same->second),
                       ": the result would overwrite a file that the pipeline reads; ",
                       "name another result, or remove the file if it is an old one");
    }
  };
  if (catalog_) catalog_->for_each([&](const Input& input) { protect(input.path, input.stamp); });
  for (const auto& path : {variables.pipeline, std::string("Makefile")})
    protect(path, stamp_of(path).value_or(Stamp()));
}

// Salts are ordered by age, so that a mirror can tell which is the later.
void Workspace::force(size_t stage) {
  view.salts[stage] = {static_cast<uint64_t>(microseconds_now()), static_cast<uint64_t>(getpid())};
}

void Workspace::commit_plan() {
  if (catalog_) catalog_->save();
  view.runs.clear();
  for (const Job& job : plan_.jobs) view.runs.insert(RunName::of(job));
  save_view();
}

}  // namespace rp
