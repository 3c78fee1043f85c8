#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"

namespace rp {

// It needs no plan, so it covers all pipelines that share the directory, even without their data.
int verify_stages(const MakeCall& call) {
  StageDirectory stages(call.variables.work);
  const File lock = is_directory(stages.private_path("")) ? lock_stage_directory(stages) : File();
  stages.refresh();
  std::vector<Written> files;
  Strings damaged;
  for (const auto& [name, run] : stages.runs()) {
    const std::string directory = join_path(stages.root(), run);
    for (const auto& entry : list_directory(directory)) {
      const JobFiles job{join_path(directory, entry)};
      if (job.list != job.record() || !parse_count(entry.substr(0, entry.rfind('.')))) continue;
      const auto record = JobRecord::load(job);
      if (!record) damaged.push_back(job.record());
      for (const Written& file : record.value_or(JobRecord()).outputs) {
        // Only what lies in the run directory is ours to remove, whatever a record says.
        const bool ours = file.path.starts_with(directory + '/') &&
                          file.path.find("..", directory.size()) == std::string::npos;
        if (ours && stamp_of(file.path)) files.push_back(file);
      }
    }
  }

  std::vector<Digest> digests(files.size());
  for_each_parallel(files.size(), usable_cores(),
                    [&](size_t i) { digests[i] = digest_file(files[i].path); });
  uint64_t bytes = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    bytes += files[i].stamp.size;
    if (digests[i] != files[i].digest) damaged.push_back(files[i].path);
  }
  for (const auto& path : damaged) {
    remove_file(path);
    report(printable(path), ": was damaged, and has been removed");
  }
  if (call.silent) return 0;
  print(many(files.size(), "stage file"), " checked (", describe_size(bytes), "), ",
        damaged.empty() ? "none damaged"
                        : cat(grouped(damaged.size()), " damaged; make redoes those that it needs"),
        '\n');
  return 0;
}

}  // namespace rp
