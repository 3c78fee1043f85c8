#include "plan/inputs.h"

#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/utf8.h"

namespace rp {
namespace {

// A pattern with a slash is for the path below the data directory, and one without for the name.
bool matches_any(const Strings& patterns, std::string_view relative) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    const bool by_path = pattern.find('/') != std::string::npos;
    const char* text = (by_path ? relative : base_name(relative)).data();
    return fnmatch(pattern.c_str(), text, 0) == 0 ||
           (pattern.starts_with("**/") && fnmatch(&pattern[3], text, 0) == 0);
  });
}

// glob(3) passes over what it cannot look at, which would leave inputs out in silence. Its
// callbacks take no context.
thread_local std::map<std::string, int> obstacles;

bool succeeded(bool success, const char* path) {
  if (!success && errno != ENOENT && errno != ENOTDIR) {
    const int code = errno;
    obstacles[path] = code;
    errno = code;
  }
  return success;
}

// Also fills in `obstacles`.
Strings expand(const std::string& pattern) {
  obstacles.clear();
  glob_t found{};
  found.gl_opendir = [](const char* path) -> void* {
    DIR* directory = opendir(path);
    return succeeded(directory != nullptr, path) ? directory : nullptr;
  };
  found.gl_readdir = [](void* directory) { return readdir(static_cast<DIR*>(directory)); };
  found.gl_closedir = [](void* directory) { closedir(static_cast<DIR*>(directory)); };
  found.gl_stat = [](const char* path, struct stat* status) {
    return succeeded(stat(path, status) == 0, path) ? 0 : -1;
  };
  found.gl_lstat = [](const char* path, struct stat* status) {
    return succeeded(lstat(path, status) == 0, path) ? 0 : -1;
  };
  constexpr int kFlags = GLOB_BRACE | GLOB_TILDE | GLOB_ALTDIRFUNC;
  if (glob(pattern.c_str(), kFlags, nullptr, &found) == GLOB_NOSPACE) throw std::bad_alloc();
  Strings paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(paths,
                [](const std::string& path) { return is_hidden_or_backup(base_name(path)); });
  return paths;
}

// What is excluded, or is never an input, may be out of reach.
void check_obstacles(const Strings& exclude, size_t root_size) {
  for (const auto& [path, code] : obstacles) {
    bool wanted = true;
    for (std::string at = path; at.size() > root_size && at != "." && at != "/"; at = parent_of(at))
      wanted =
          wanted && !is_hidden_or_backup(base_name(at)) && !matches_any(exclude, &at[root_size]);
    if (wanted) throw_errno(printable(path), code);
  }
}

// Whether a pattern has led into a stage directory, past the first `root_size` bytes of `path`.
bool is_among_stages(const std::string& path, size_t root_size) {
  for (std::string at = path; at.size() > root_size && at != "."; at = parent_of(at)) {
    if (is_directory(join_path(at, kStageMarker))) return true;
  }
  return false;
}

std::string data_of(const Options& settings) {
  std::string data = settings.text("data", "data");
  while (data.size() > 1 && data.ends_with('/')) data.pop_back();
  if (settings.has("sample_input")) {
    if (!settings.has("sample_bucket")) throw UsageError("'sample_input' needs a 'sample_bucket'");
    data = settings.text("sample_bucket");
  }
  return settings.has("input_name") && !stamp_of(data)
             ? join_path(data, settings.text("input_name"))
             : data;
}

// The length of the directories that all of `paths` start with.
size_t shared_root(const Strings& paths) {
  if (paths.size() == 1 && is_directory(paths[0])) return join_path(paths[0], "").size();
  const auto [first, last] = std::minmax_element(paths.begin(), paths.end());
  const auto differing =
      std::mismatch(first->begin(), first->end(), last->begin(), last->end()).first;
  return std::string_view(first->begin(), differing).rfind('/') + 1;
}

}  // namespace

FoundInputs find_inputs(const Options& settings, const Strings& never, size_t threads) {
  const std::string data = data_of(settings);
  const bool literal =
      is_directory(data) || stamp_of(data) || data.find_first_of("*?[{~") == std::string::npos;
  const Strings roots = literal ? Strings{data} : expand(data);
  const Strings exclude = settings.all("exclude");
  const size_t fixed_size = data.rfind('/', data.find_first_of("*?[{")) + 1;
  if (!literal) check_obstacles(exclude, fixed_size);
  if (roots.empty()) throw Error(printable(data), ": no input: nothing matches this pattern");

  FoundInputs inputs{.root_size = shared_root(roots)};
  // What a pattern finds today must not move the root.
  if (!literal && !data.starts_with('~')) inputs.root_size = fixed_size;
  if (!literal || is_directory(data)) {
    inputs.directory = roots[0].substr(0, inputs.root_size) + (literal ? "/." : ".");
  } else if (settings.has("input_name") && data.ends_with('/' + settings.text("input_name"))) {
    inputs.directory = data.substr(0, data.size() - settings.text("input_name").size());
  }
  const Strings include = settings.all("include");
  const Wanted wanted = [&](const std::string& path, bool directory) {
    const std::string_view relative = std::string_view(path).substr(inputs.root_size);
    return !matches_any(exclude, relative) &&
           (directory || include.empty() || matches_any(include, relative));
  };
  for (const auto& root : roots) {
    const bool directory = is_directory(root);
    if (!literal && (!wanted(root, directory) ||
                     is_among_stages(directory ? root : parent_of(root), inputs.root_size))) {
      continue;
    }
    FoundFiles found = walk(root, threads, wanted);
    std::move(found.begin(), found.end(), std::back_inserter(inputs.files));
  }
  if (roots.size() > 1) {
    std::ranges::sort(inputs.files, {}, &FoundFile::path);
    const auto same = [](const FoundFile& a, const FoundFile& b) { return a.path == b.path; };
    inputs.files.erase(std::unique(inputs.files.begin(), inputs.files.end(), same),
                       inputs.files.end());
  }

  std::set<Stamp> unwanted;
  for (const auto& path : never) {
    if (const auto stamp = stamp_of(path)) unwanted.insert(*stamp);
  }
  std::erase_if(inputs.files, [&](const FoundFile& file) {
    if (unwanted.contains(file.stamp)) inputs.left_out.push_back(file.path);
    return unwanted.contains(file.stamp);
  });
  if (inputs.files.empty()) {
    throw Error(printable(data), ": no input files",
                include.empty() && exclude.empty() ? "" : " that 'include' and 'exclude' allow",
                inputs.left_out.empty() ? "" : ", apart from the pipeline's own files and results");
  }
  return inputs;
}

}  // namespace rp
