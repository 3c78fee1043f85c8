#include "cloud/lambda/worker.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "base/parallel.h"
#include "cloud/aws/parts.h"
#include "cloud/lambda/package.h"
#include "cloud/mirror/index.h"
#include "io/process.h"
#include "io/scratch.h"

namespace rp::cloud {
namespace {

constexpr uint64_t kLogSize = 64 * kKiB;
constexpr double kSecondsToReport = 2;

// Few enough threads for the smallest function, and parts small enough to keep them busy.
const TransferSettings kTransfers{.threads = 8, .part_size = 8 * kMiB};

struct Complaint {
  std::string log;
  bool by_application = false;
};

class Worker {
 public:
  Worker(const Workplace& place, const Graph& graph, size_t job)
      : place_(place), bucket_(place.bucket), graph_(graph), job_(job) {}

  // What the command said, if it failed.
  std::optional<Complaint> run() {
    if (read_file(join_path(place_.package_root, kPackageDigestFile)) != graph_.package) {
      throw Error("the function holds other programs than this run was planned for; deploy again");
    }
    read_order();
    find_awaited();
    fetch();
    if (auto complaint = run_command()) return complaint;
    store();
    return std::nullopt;
  }

 private:
  std::string here(std::string_view path) const { return cat(scratch_.path(), "/work/", path); }

  void read_order() {
    const Range range = graph_.nodes[job_].order;
    Call get = bucket_.object_call("GET", orders_key(graph_.run));
    get.headers["range"] = cat("bytes=", range.offset, '-', range.end() - 1);
    order_ = Order::read(bucket_.service().call(get).body);
  }

  void find_awaited() {
    const std::vector<size_t>& after = graph_.nodes[job_].after;
    std::vector<StoredJob> earlier(after.size());
    for_each_parallel(after.size(), kTransfers.threads, [&](size_t i) {
      const Call get = bucket_.object_call("GET", graph_.done(after[i]).key());
      const std::string bytes = bucket_.service().call(get).body;
      BinaryReader in(bytes);
      earlier[i] = StoredJob::read(in);
    });
    for (Need& need : order_.needs) {
      if (need.kind != Need::Kind::kAwaited) continue;
      const size_t index = std::ranges::lower_bound(after, need.job) - after.begin();
      need.object = earlier.at(index).outputs.at(need.output);
    }
  }

  void fetch() const {
    std::vector<Download> whole;
    std::vector<std::pair<const Need*, Range>> ranges;
    for (const Need& need : order_.needs) {
      const std::string path = here(need.path);
      make_directories(parent_of(path));
      if (need.kind == Need::Kind::kProgram) {
        std::filesystem::copy_file(join_path(place_.package_root, packaged_program(need.path)),
                                   path);
      } else if (need.kind == Need::Kind::kRanges) {
        write_file(path, "");
        std::filesystem::resize_file(path, need.object.size);  // The rest stays a hole.
        for (const Range& range : need.ranges) {
          for (const Range& part : cut_into_parts(range.length, kTransfers.part_size)) {
            ranges.emplace_back(&need, Range{range.offset + part.offset, part.length});
          }
        }
      } else if (need.kind == Need::Kind::kStored || need.kind == Need::Kind::kAwaited) {
        whole.push_back({need.object, path});
      } else {
        whole.push_back({need.object, path, content_of, need.kind == Need::Kind::kExecutable});
      }
    }
    download(bucket_, whole, kTransfers);
    for_each_parallel(ranges.size(), kTransfers.threads, [&](size_t i) {
      const auto& [need, range] = ranges[i];
      download_range(bucket_, need->object, range, File::open(here(need->path), O_WRONLY));
    });
  }

  std::optional<Complaint> run_command() const {
    const JobFiles files{
        JobFiles{here(join_path(kScratchStages, order_.record_key))}.beside("job")};
    write_file(files.list, order_.list);
    const File nothing = File::open("/dev/null", O_RDONLY);
    const File said = File::scratch();
    const std::string commands = join_path(place_.package_root, kPackagedCommands);
    Strings command = order_.command;
    command[0] = join_path(commands, command[0]);
    Process process({.command = command,
                     .environment = {cat("PATH=", commands, ':', environment("PATH")),
                                     "TMPDIR=" + scratch_.path(), "AWS_ACCESS_KEY_ID",
                                     "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"},
                     .directory = here(""),
                     .input = &nothing,
                     .output = &said,
                     .errors = &said,
                     .isolated = true});
    const double left = static_cast<double>(place_.deadline - microseconds_now()) / 1e6;
    const auto exit = process.wait_for(std::max({left - kSecondsToReport, left / 2, 0.0}));
    if (exit && exit->ok()) return std::nullopt;

    const uint64_t size = said.status().st_size;
    std::string log(std::min(size, kLogSize), '\0');
    log.resize(said.read_at(log.data(), log.size(), size - log.size()));
    const auto failure = JobFailure::load(files);
    if (failure && failure->cause == JobFailure::kInputChanged) {
      throw DamagedObject(
          log, "its copy in the bucket is damaged; `rp-s3sync push --verify` repairs it");
    }
    return Complaint{
        cat(log, order_.command[0], ' ',
            exit ? exit->describe() : "ran out of time; raise 'timeout', or lower 'chunk_size'",
            '\n'),
        !exit || (failure && failure->cause == JobFailure::kProgramFailed)};
  }

  void store() const {
    const auto job = StoredJob::load(here(kScratchStages), order_.record_key);
    if (!job) throw Error(order_.command[0], " left no record");
    std::vector<StoredJob> jobs = {*job};
    store_jobs(bucket_, here(kScratchStages), jobs, kTransfers);
    Buffer bytes;
    jobs[0].write(bytes);
    bucket_.put_if(graph_.done(job_).key(), bytes.view());
  }

  const Workplace& place_;
  const Bucket& bucket_;
  const Graph& graph_;
  size_t job_;
  ScratchDirectory scratch_;
  Order order_;
};

}  // namespace

void work(const Workplace& place, const Graph& graph, const Attempt& attempt) {
  const auto mark = [&](std::string_view kind) {
    return Mark{graph.run, attempt.job, attempt.number, std::string(kind)}.key();
  };
  if (!place.bucket.put_if(mark(Mark::kStarted), "")) return;
  try {
    if (const auto complaint = Worker(place, graph, attempt.job).run()) {
      Bucket(place.account, graph.log).put(graph.log_key(attempt.job), complaint->log);
      place.bucket.put(mark(Mark::kFailed), complaint->by_application ? Mark::kByApplication : "");
    }
  } catch (const std::exception& error) {
    if (place.bucket.head(graph_key(graph.run))) place.bucket.put(mark(Mark::kBroke), error.what());
  }
}

}  // namespace rp::cloud
