#include "ops/apply.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/utf8.h"
#include "io/scratch.h"
#include "io/signals.h"
#include "io/spool.h"
#include "io/supervise.h"
#include "ops/apply_chunk.h"
#include "ops/apply_environment.h"

namespace rp {
namespace {

std::optional<double> timeout_of(const Options& options) {
  const auto given = options.find("timeout");
  double seconds = 0;
  if (!given) return std::nullopt;
  if (std::from_chars(&*given->begin(), &*given->end(), seconds).ptr != &*given->end() ||
      !(seconds > 0)) {
    throw UsageError("--timeout takes a number of seconds above 0, not '", *given, "'");
  }
  return seconds;
}

std::string describe_input(const Piece& piece, const Options& options) {
  std::string text = printable(piece.name);
  if (piece.range) text += cat(" (bytes ", piece.range->offset, '+', piece.range->length, ')');
  if (piece.part) text += cat(" (part ", piece.part->index, '/', piece.part->count, ')');
  if (options.has("path")) text += cat(" with ", printable(join(options.all("path"), ", ")));
  return text;
}

std::string last_lines(const Spool& errors) {
  constexpr size_t kMostLines = 10;
  Buffer text;
  errors.read(errors.size() - std::min(errors.size(), 2 * kKiB))->fill(text, 2 * kKiB);
  if (trim(text.view()).empty()) return "";
  const Strings lines = split(trim(text.view()), '\n');
  std::string tail = "\nThe end of its stderr:";
  for (size_t i = lines.size() - std::min(lines.size(), kMostLines); i < lines.size(); ++i)
    tail += "\n  " + printable(lines[i]);
  return tail;
}

void keep_errors(const Spool& errors, const std::string& path) {
  if (errors.size() == 0 || path.empty()) return;
  Output kept(path, {.verbatim = true});
  copy_all(*errors.read(), kept);
  kept.commit();
}

// The program's output, or else what went wrong.
struct Attempt {
  SourcePtr output;
  std::string problem;
};

Attempt attempt(Launch launch, const std::string& chunk, const Options& options, Spool& errors) {
  const File input = File::open(chunk, O_RDONLY);
  launch.input = &input;
  const auto output_file = options.find("output-file");
  Spool output;
  const Exit exit =
      supervise(std::move(launch), output_file ? errors : output, errors, timeout_of(options));
  if (exit.timed_out) return {.problem = cat("timed out after ", options.text("timeout"), " s")};
  if (!exit.ok()) return {.problem = exit.describe()};
  if (!output_file) return {output.read()};
  const std::string made = join_path(parent_of(chunk), *output_file);
  if (!stamp_of(made))
    return {.problem = cat("exited with status 0, but did not write ", printable(*output_file))};
  return {stream_source(std::make_shared<File>(File::open(made, O_RDONLY)))};
}

// While it lives, a signal that ends this process removes a file.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(std::string path) : path_(std::move(path)) { remove_on_signal(path_); }
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal() { keep_on_signal(path_); }

 private:
  std::string path_;
};

// Tries until the program succeeds or the retries are used up, and leaves no directory behind.
// Nothing if the chunk is empty.
std::optional<Attempt> run(Reader& reader, const Options& options, Launch launch,
                           const std::string& directory, Spool& errors) {
  const uint64_t retries = options.count("retries", 0);
  const std::string name = chunk_name(reader);
  std::optional<DeferredSignals> deferred;  // Ends last, when the program and its files are gone.
  const ScratchDirectory scratch(directory);
  const std::string original = join_path(scratch.path(), name);
  // Reading may wait for a pipe, so signals are not deferred yet.
  const RemovedOnSignal chunk_file(original);
  if (!write_chunk(reader, original)) return std::nullopt;
  deferred.emplace();
  for (uint64_t failures = 0;; ++failures) {
    // An attempt that may be repeated gets a directory and a copy of its own to spoil.
    std::optional<ScratchDirectory> own;
    launch.directory = failures < retries ? own.emplace(join_path(scratch.path(), "attempt")).path()
                                          : scratch.path();
    const std::string chunk = join_path(launch.directory, name);
    if (own) std::filesystem::copy_file(original, chunk);
    Launch here = launch;
    here.environment.insert(here.environment.end(),
                            {"RP_INPUT=" + chunk, "PWD=" + launch.directory});
    Attempt outcome = attempt(std::move(here), chunk, options, errors);
    if (outcome.output || failures == retries) return outcome;
  }
}

}  // namespace

void check_output_file(const std::string& name) {
  if (name.starts_with('/') || std::ranges::count(split(name, '/'), "..") > 0) {
    throw UsageError("the output file must lie in the program's own directory, and '",
                     printable(name), "' does not");
  }
}

void apply(Reader& reader, const Options& options, const Application& application, Sink& out) {
  if (reader.pieces().empty()) return;
  check_output_file(options.text("output-file"));
  timeout_of(options);
  const Piece& piece = reader.pieces().front();
  Launch launch{
      .command = application.command, .environment = environment_of(options), .isolated = true};
  launch.environment.push_back("RP_SOURCE=" + piece.name);
  std::string& program = launch.command.front();
  if (program.find('/') != std::string::npos) program = std::filesystem::absolute(program);

  Spool errors;
  const auto outcome = run(reader, options, std::move(launch), application.scratch, errors);
  if (!outcome) return;
  keep_errors(errors, application.errors_path);
  if (!outcome->output) {
    const uint64_t retries = options.count("retries", 0);
    throw ProgramFailed(describe_input(piece, options), ": ",
                        options.has("command") ? "the command" : printable(application.command[0]),
                        ' ', outcome->problem,
                        retries > 0 ? cat(", on the last of ", retries + 1, " attempts") : "",
                        last_lines(errors));
  }
  copy_all(*outcome->output, out);
  if (!application.errors_path.empty()) return;
  const SourcePtr unshown = errors.read();
  for (Buffer text; unshown->read_into(text, 64 * kKiB) > 0; text.clear())
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace rp
