#include <algorithm>

#include "base/report.h"
#include "base/utf8.h"
#include "make/build.h"
#include "make/publish.h"
#include "make/watch/basis.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"

namespace rp {
namespace {

// Reasons, of which only the first few of each sort are spelled out.
class Reasons {
 public:
  void add(std::string line) { lines_.push_back(std::move(line)); }
  // `sort` completes "and 12 more …".
  void add_some(Strings lines, std::string_view sort) {
    constexpr size_t kMostListed = 10;
    if (lines.size() > kMostListed + 1) {
      lines[kMostListed] = cat("and ", grouped(lines.size() - kMostListed), " more ", sort);
      lines.resize(kMostListed + 1);
    }
    std::ranges::move(lines, std::back_inserter(lines_));
  }
  bool empty() const { return lines_.empty(); }
  void print_under(std::string_view heading) const {
    if (!empty()) print(heading, "\n  ", join(lines_, "\n  "), '\n');
  }

 private:
  Strings lines_;
};

std::string describe_edit(const Basis::Contents& old, const Basis::Contents& now) {
  if (old.size == now.size) return " changed";
  return now.size > old.size ? cat(" changed (", describe_size(now.size - old.size), " longer)")
                             : cat(" changed (", describe_size(old.size - now.size), " shorter)");
}

// Contents that have left one name and come to another count as renamed, as when logs rotate.
void compare_inputs(const Basis::Files& before, const Basis::Files& after, Reasons& reasons) {
  const auto holds = [](const Basis::Files& files, const auto& file) {
    const auto found = files.find(file.first);
    return found != files.end() && found->second.digest == file.second.digest;
  };
  std::multimap<Digest, std::string> departed;
  for (const auto& file : before) {
    if (!holds(after, file) && file.second.size > 0)
      departed.emplace(file.second.digest, file.first);
  }
  Strings renamed;
  std::set<std::string> old_names;
  Basis::Files fresh;
  for (const auto& file : after) {
    if (holds(before, file)) continue;
    if (auto origin = departed.extract(file.second.digest)) {
      renamed.push_back(cat(printable(origin.mapped()), " was renamed to ", printable(file.first)));
      old_names.insert(origin.mapped());
    } else {
      fresh.insert(file);
    }
  }
  Strings changed;
  Strings added;
  Strings removed;
  for (const auto& [path, contents] : fresh) {
    if (before.contains(path) && !old_names.contains(path)) {
      changed.push_back(printable(path) + describe_edit(before.at(path), contents));
    } else {
      added.push_back(printable(path) + " was added");
    }
  }
  for (const auto& file : before) {
    if (!holds(after, file) && !old_names.contains(file.first) && !fresh.contains(file.first))
      removed.push_back(printable(file.first) + " was removed");
  }
  reasons.add_some(changed, "files changed");
  reasons.add_some(added, "files were added");
  reasons.add_some(removed, "files were removed");
  reasons.add_some(renamed, "files were renamed");
}

void compare_resources(const Basis::Files& before, const Basis::Files& after, Reasons& reasons) {
  Strings lines;
  for (const auto& [path, contents] : after) {
    if (!before.contains(path)) {
      lines.push_back(printable(path) + " is now used");
    } else if (before.at(path).digest != contents.digest) {
      lines.push_back(printable(path) + (is_directory(path) ? " has changed" : " was edited"));
    }
  }
  for (const auto& [path, contents] : before) {
    if (!after.contains(path)) lines.push_back(printable(path) + " is no longer used");
  }
  reasons.add_some(lines, "changes to what applications use");
}

std::string describe_value(const Strings& texts) {
  Strings words;
  for (const auto& text : texts) {
    const bool bare = std::ranges::all_of(text, [](char c) { return is_digit(c) || c == '.'; });
    words.push_back(text.empty() ? "true" : bare ? text : cat('"', printable(text), '"'));
  }
  return words.size() == 1 ? words[0] : cat('[', join(words, ", "), ']');
}

void compare_values(const std::string& owner, const Basis::Values& before,
                    const Basis::Values& after, Reasons& reasons) {
  for (const auto& [key, value] : after) {
    const std::string subject = cat(owner, ": ", printable(key));
    if (!before.contains(key)) {
      reasons.add(cat(subject, " was set to ", describe_value(value)));
    } else if (before.at(key) != value) {
      reasons.add(cat(subject, " went from ", describe_value(before.at(key)), " to ",
                      describe_value(value)));
    }
  }
  for (const auto& [key, value] : before) {
    if (!after.contains(key))
      reasons.add(cat(owner, ": ", printable(key), " is no longer ", describe_value(value)));
  }
}

// Entries are paired by name, those that are unchanged first, so that an insertion is one change.
void compare_stages(const Pipeline& pipeline, const Basis& before, const Basis& after,
                    Reasons& reasons) {
  std::map<size_t, size_t> earlier;  // An entry's index before, by its index now.
  std::set<size_t> paired;
  for (const bool exactly : {true, false}) {
    for (size_t now = 0; now < after.stages.size(); ++now) {
      for (size_t old = 0; old < before.stages.size() && !earlier.contains(now); ++old) {
        if (before.stages[old].name == after.stages[now].name &&
            (!exactly || before.stages[old].values == after.stages[now].values) &&
            paired.insert(old).second) {
          earlier[now] = old;
        }
      }
    }
  }
  size_t latest = 0;
  for (size_t now = 0; now < after.stages.size(); ++now) {
    const std::string stage = describe_stage(pipeline, now + 1);
    if (!earlier.contains(now)) {
      reasons.add(stage + " was added");
      continue;
    }
    if (earlier[now] < latest) reasons.add(cat(stage, " was stage ", earlier[now] + 1));
    latest = std::max(latest, earlier[now]);
    compare_values(stage, before.stages[earlier[now]].values, after.stages[now].values, reasons);
  }
  for (size_t old = 0; old < before.stages.size(); ++old) {
    if (!paired.contains(old))
      reasons.add(
          cat("entry ", old + 1, " (", printable(before.stages[old].name), ") was removed"));
  }
}

void compare(const Pipeline& pipeline, const Basis& before, const Basis& after, Reasons& reasons) {
  if (before.version != after.version)
    reasons.add(cat("Ripplemake went from ", before.version, " to ", after.version));
  compare_values(printable(pipeline.path), before.settings, after.settings, reasons);
  compare_stages(pipeline, before, after, reasons);
  compare_resources(before.resources, after.resources, reasons);
  compare_inputs(before.inputs, after.inputs, reasons);
}

// What the stage directory itself tells about the missing jobs.
void examine_jobs(Workspace& workspace, const Plan& plan, const Survey& state, LeftOut left_out,
                  Reasons& reasons) {
  Strings failed;
  Strings damaged;
  size_t unfinished = 0;
  for (const size_t index : state.missing) {
    const Job& job = plan.jobs[index];
    const JobFiles files = workspace.stages.files_of(job);
    if (const auto failure = JobFailure::load(files)) left_out[job.id()] = failure->message;
    if (auto record = JobRecord::load(files)) {
      for (Written& file : record->outputs) {
        if (is_intact(file)) continue;
        damaged.push_back(printable(file.path) +
                          (stamp_of(file.path) ? " is damaged" : " is missing"));
      }
    } else if (left_out.contains(job.id())) {
      failed.push_back(cat(describe_stage(workspace.pipeline, job.stage),
                           " failed last time: ", printable(split(left_out[job.id()], '\n')[0])));
    } else if (workspace.view.runs.contains(RunName::of(job))) {
      ++unfinished;
    }
  }
  reasons.add_some(failed, "jobs failed");
  reasons.add_some(damaged, "stage files are damaged or missing");
  if (unfinished > 0)
    reasons.add(cat(many(unfinished, "job"), " of the last run did not finish, or left no record"));
}

void examine_results(const View& view, const std::vector<const Result*>& outdated,
                     Reasons& reasons) {
  Strings lines;
  for (const Result* result : outdated) {
    const auto known = view.results.find(result->path);
    if (known == view.results.end() || known->second.fingerprint == Digest()) continue;
    if (Written file = known->second.file; !is_intact(file))
      lines.push_back(printable(file.path) + (stamp_of(file.path) ? " was edited" : " is missing"));
  }
  reasons.add_some(lines, "results were edited or are missing");
}

void print_work(const Pipeline& pipeline, const Plan& plan, const Survey& state,
                const std::vector<const Result*>& outdated) {
  std::map<size_t, size_t> planned;
  std::map<size_t, size_t> missing;
  for (const Job& job : plan.jobs) ++planned[job.stage];
  for (const size_t job : state.missing) ++missing[plan.jobs[job].stage];
  Reasons work;
  for (const auto& [stage, count] : missing) {
    work.add(cat("run ", grouped(count), " of ", many(planned[stage], "job"), " in ",
                 describe_stage(pipeline, stage)));
  }
  Strings writes;
  for (const Result* result : outdated) writes.push_back("write " + printable(result->path));
  work.add_some(writes, "results");
  work.print_under("make would:");
}

}  // namespace

int show_why(const MakeCall& call) {
  Workspace workspace(call.variables, Access::kLook);
  Reasons reasons;
  if (const auto forced = apply_force(workspace))
    reasons.add(cat("FORCE redoes ", describe_stage(workspace.pipeline, *forced), " onward"));
  const Plan& plan = workspace.plan();
  const Survey state = survey(plan, workspace.stages, false);
  const auto outdated = outdated_results(workspace, plan);
  const auto before = Basis::load(workspace);
  if (before) compare(workspace.pipeline, *before, Basis::of(workspace, plan), reasons);

  if (state.missing.empty() && outdated.empty()) {
    print("Nothing would run: the results are up to date.\n");
    reasons.print_under("These changes need no work:");
    return 0;
  }
  if (!before) reasons.add("no run with this pipeline, DATA and RESULT has finished here yet");
  examine_jobs(workspace, plan, state, before ? before->left_out : LeftOut(), reasons);
  examine_results(workspace.view, outdated, reasons);
  if (reasons.empty()) reasons.add("the stage directory lacks files that the last run had");
  print_work(workspace.pipeline, plan, state, outdated);
  reasons.print_under("because:");
  return 0;
}

}  // namespace rp
