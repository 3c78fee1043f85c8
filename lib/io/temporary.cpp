#include "io/temporary.h"

#include <unistd.h>

#include <map>
#include <set>

#include "io/output.h"

namespace rp {
namespace {

// Leaves room for a tag within the longest name.
std::string stem_of(std::string_view target) { return cat('.', base_name(target).substr(0, 200)); }

}  // namespace

std::string temporary_name(const std::string& target, std::string_view tag) {
  return join_path(parent_of(target),
                   cat(stem_of(target), '.', tag.empty() ? cat(gettid()) : tag, kTemporarySuffix));
}

bool is_temporary_name(std::string_view name) {
  return name.starts_with('.') && name.ends_with(kTemporarySuffix);
}

void remove_temporaries(const Strings& targets) {
  std::map<std::string, std::set<std::string>> stems;  // By directory.
  for (const auto& target : targets) stems[parent_of(target)].insert(stem_of(target));
  for (const auto& [directory, ours] : stems) {
    if (access(directory.c_str(), R_OK) != 0) continue;
    for (const auto& name : list_directory(directory)) {
      if (is_temporary_name(name) &&
          ours.contains(name.substr(0, name.rfind('.', name.rfind('.') - 1)))) {
        remove_file(join_path(directory, name));
      }
    }
  }
}

}  // namespace rp
