#include "make/launcher.h"

#include <sys/wait.h>

#include <algorithm>

#include "io/process.h"
#include "make/build.h"

namespace rp {
namespace {

constexpr std::string_view kSrun = "srun --exact -N1 -n1";

Strings allocation(const MakeCall& call, uint64_t jobs) {
  Strings words = {"salloc", cat("--ntasks=", jobs), "--job-name=ripplemake"};
  uint64_t memory = 0;
  for (const Entry& entry : Pipeline::load(call.variables.pipeline).entries) {
    memory = std::max(memory, entry.parameters.count("memory_size", 0));
  }
  if (memory > 0) words.push_back(cat("--mem-per-cpu=", memory, 'M'));
  return words;
}

}  // namespace

std::string launch_prefix(const Task& task) {
  std::string launcher(trim(MakeCall::variable("LAUNCH")));
  if (launcher.empty()) return "";
  launcher += ' ';
  if (task.memory_size == 0) return launcher;
  const size_t space = launcher.find(' ');
  if (base_name(launcher.substr(0, space)) == "srun") {
    launcher.insert(space, cat(" --mem=", task.memory_size, 'M'));
  }
  return cat("RP_MEMORY_SIZE=", task.memory_size, ' ', launcher);
}

int build_on_slurm(const MakeCall& call) {
  const std::string given = MakeCall::variable("JOBS");
  const uint64_t jobs = parse_count(given).value_or(0);
  if (jobs == 0) throw UsageError("say how many jobs may run at once, as in make slurm JOBS=64");
  if (MakeCall::variable("LAUNCH").empty()) setenv("RP_LAUNCH", std::string(kSrun).c_str(), 1);
  MakeCall question = call;
  question.question = true;
  // Without work there is no reason to wait in the queue.
  if (call.dry_run || call.question || build(question) == 0) return build(call);

  // Of the caller's flags only the single letters stay: its -j and job server give way to JOBS.
  Launch launch{.environment = {cat("MAKEFLAGS=", MakeCall::letters(), " -j", jobs)}};
  if (environment("SLURM_JOB_ID").empty()) launch.command = allocation(call, jobs);
  launch.command.insert(launch.command.end(), {join_path(own_directory(), "rp-gen"), "--make=all"});
  const Exit exit = Process(launch).wait();
  return WIFEXITED(exit.status) ? WEXITSTATUS(exit.status) : 1;
}

}  // namespace rp
