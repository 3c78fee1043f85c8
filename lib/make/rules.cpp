#include "make/rules.h"

#include <algorithm>
#include <set>

#include "base/escape.h"
#include "io/process.h"
#include "make/launcher.h"

namespace rp {
namespace {

constexpr std::string_view kFirstLine = "# The jobs of a Ripplemake pipeline, written by rp-gen.\n";

// A recipe cannot hold a line feed, so the shell takes it from the environment.
constexpr std::string_view kPreamble = R"(
MAKEFLAGS += --no-builtin-rules
.PHONY: all
all:
define RP_NEWLINE


endef
export RP_NEWLINE
)";

std::string as_make_text(std::string_view command) {
  return escape_each(command, "$\n",
                     [](char c) { return c == '$' ? "$$" : R"('"$$RP_NEWLINE"')"; });
}

// Quotes only the value of --name=value.
std::string quoted_argument(std::string_view word) {
  const size_t name = word.starts_with("--") ? word.find('=') + 1 : 0;
  return cat(word.substr(0, name), shell_quoted(word.substr(name)));
}

// Those that come after all earlier `jobs` and before all later ones.
std::set<size_t> lone_jobs(const Plan& plan, const std::vector<size_t>& jobs) {
  std::vector<size_t> first_user(plan.jobs.size(), SIZE_MAX);
  std::vector<size_t> last_need(plan.jobs.size(), 0);  // Plus one.
  for (const size_t job : jobs) {
    for (const size_t need : plan.jobs[job].needs) {
      if (!std::ranges::binary_search(jobs, need)) continue;
      first_user[need] = std::min(first_user[need], job);
      last_need[job] = need + 1;
    }
  }
  std::set<size_t> alone;
  size_t open_until = 0;  // Each earlier job leads to one at or before this.
  for (const size_t job : jobs) {
    alone.erase(alone.lower_bound(last_need[job]), alone.end());
    if (open_until <= job) alone.insert(job);
    open_until = std::max(open_until, first_user[job]);
  }
  return alone;
}

}  // namespace

std::string recipe_of(const Plan& plan, const Job& job, StageDirectory& stages, size_t threads) {
  // A launcher gives a job one core, however many this host has.
  const std::string launcher = launch_prefix(job.task);
  Strings words = stages.command_of(plan, job, launcher.empty() ? threads : 1);
  for (const Resource& resource : job.task.resources) {
    if (resource.stamps != Digest())
      words.push_back(cat("--guard=", resource.stamps.hex(), ':', resource.path));
  }
  std::ranges::transform(words, words.begin(), quoted_argument);
  return launcher + join(words, " ");
}

std::string rules_for(const Plan& plan, const std::vector<size_t>& jobs, StageDirectory& stages,
                      size_t threads) {
  // Make has no way to quote every character of a target. Below such a root, targets are just
  // names.
  const std::string& root = stages.root();
  const bool plain = shell_quoted(root) == root && root.find_first_of(":=") == std::string::npos;
  const auto target_of = [&](size_t index) {
    const Job& job = plan.jobs[index];
    return plain ? stages.path_of(job, 0)
                 : cat(stages.run_of(job), '/', job.outputs[0].relative_path());
  };
  const std::set<size_t> alone = lone_jobs(plan, jobs);
  std::string out = cat(kFirstLine, kPreamble);
  for (const size_t index : jobs) {
    const Job& job = plan.jobs[index];
    const std::string target = target_of(index);
    out += cat('\n', plain ? "" : ".PHONY ", "all: ", target, '\n', target, ':');
    for (const size_t need : job.needs) {
      if (std::ranges::binary_search(jobs, need)) out += ' ' + target_of(need);
    }
    const std::string recipe = recipe_of(plan, job, stages, alone.contains(index) ? threads : 1);
    out += cat("\n\t", as_make_text(recipe), '\n');
  }
  return out;
}

void write_job_list(const Plan& plan, const Job& job, StageDirectory& stages) {
  Buffer list;
  for (const Piece& piece : stages.inputs_of(plan, job)) append_piece(list, piece);
  write_file(stages.files_of(job).list, list.view());
}

bool is_plan_file(const std::string& path) {
  return read_file(path).value_or("").starts_with(kFirstLine);
}

}  // namespace rp
