#include "ops/apply.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/utf8.h"
#include "io/signals.h"
#include "io/spool.h"
#include "io/supervise.h"
#include "ops/copy.h"
#include "record/json.h"

namespace rp {
namespace {

class ScratchDirectory {
 public:
  explicit ScratchDirectory(const std::string& wanted) : path_(wanted) {
    if (wanted.empty()) {
      path_ = temporary_directory() + "/ripplemake-XXXXXX";
      if (mkdtemp(path_.data()) == nullptr) throw_errno(temporary_directory());
    } else if (mkdir(path_.c_str(), 0700) != 0) {
      std::filesystem::remove_all(path_);
      make_directories(path_);
    }
    path_ = std::filesystem::absolute(path_);
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

class FileSink final : public Sink {
 public:
  explicit FileSink(const std::string& path)
      : file(File::open(path, O_WRONLY | O_CREAT | O_EXCL)) {}
  void write(std::string_view bytes) override {
    file.write(bytes);
    blank = blank && trim(bytes).empty();
  }

  File file;
  bool blank = true;
};

// Writes the chunk as a valid file of its format. False if it holds no record.
bool write_chunk(Reader& reader, const std::string& path) {
  const Settings& settings = reader.settings();
  const Format& format = reader.output_format();
  const Piece& piece = reader.pieces().front();
  FileSink chunk(path);
  if (format.has_header || settings.parse || !settings.where.empty() ||
      reader.pieces().size() > 1) {
    copy_records(reader, chunk);
    chunk.file.close();
    return reader.ledger().tally().counts.kept > 0;
  }
  if (piece.is_slice() || settings.options.has("encoding")) {
    BlockReader blocks(piece, settings);
    for (Buffer text; !blocks.done();) chunk.write(blocks.next(text).text);
  } else {  // The program may know more about the file than its name tells, so it gets every byte.
    const StoredFile file(piece);
    const Compression compression =
        &format == &kRaw ? Compression::kNone : compression_named(piece.path);
    copy_all(*decompress(file.read(), compression, file.name()), chunk);
  }
  const bool empty = &format == &kRaw ? chunk.file.status().st_size == 0 : chunk.blank;
  chunk.file.close();
  return !empty;
}

// The chunk keeps its file's extension, unless that is unfit for its format.
std::string chunk_name(Reader& reader) {
  const Format& format = reader.output_format();
  const Options& options = reader.settings().options;
  const std::string& path = reader.pieces().front().path;
  const std::string_view name =
      base_name(&format == &kRaw ? path : without_compression_extension(path));
  const size_t dot = name.rfind('.');
  const bool named =
      options.has("parse") || (options.has("format") && &format != &kRaw && &format != &kLines);
  return cat("input", dot == std::string_view::npos || named || format.has_header
                          ? cat('.', extension_of(format))
                          : name.substr(dot));
}

std::string winner_of(const std::string& path) {
  const Piece piece = Piece::whole(path);
  Buffer text;
  decompress(StoredFile(piece).read(), compression_named(path), path)->fill(text, 64 * kKiB);
  if (!json_problem(text.view()).empty())
    throw Error("the match before this entry found no winner: no record had a score");
  Arena arena;
  const PathStep key{"key"};
  return std::string(descend(json_value(text.view(), arena), {&key, 1}, arena).text());
}

Strings environment_of(const Options& options) {
  Strings settings = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("RP_PARAM_"))
      settings.push_back(split(*variable, '=')[0]);
  }
  Strings depends = options.all("depends");
  std::ranges::transform(depends, depends.begin(), real_path);
  if (!depends.empty()) settings.push_back("RP_PARAM_DEPENDS=" + join(depends, "\n"));
  for (const std::string_view option : {"param", "path", "choose"}) {
    for (const auto& pair : options.all(option)) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw UsageError("--", option, " takes NAME=VALUE, not '", pair, "'");
      std::string name = pair.substr(0, equals);
      std::ranges::transform(name, name.begin(), [](unsigned char c) {
        return std::isalnum(c) != 0 ? std::toupper(c) : '_';
      });
      std::string value = pair.substr(equals + 1);
      if (option == "choose") value = join_path(value, winner_of(options.required("winner")));
      if (option != "param") value = std::filesystem::absolute(value).lexically_normal();
      settings.push_back(cat("RP_PARAM_", name, '=', value));
    }
  }
  return settings;
}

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

// Runs the program once. Returns what went wrong, or nothing.
std::string attempt(Launch launch, const std::string& chunk, const Options& options, Spool& errors,
                    Sink& out) {
  const File input = File::open(chunk, O_RDONLY);
  launch.input = &input;
  const auto output_file = options.find("output-file");
  Spool output;
  const Exit exit =
      supervise(std::move(launch), output_file ? errors : output, errors, timeout_of(options));
  if (exit.timed_out) return cat("timed out after ", options.text("timeout"), " s");
  if (!exit.ok()) return exit.describe();
  const std::string made = join_path(parent_of(chunk), output_file.value_or(""));
  if (output_file && !stamp_of(made))
    return cat("exited with status 0, but did not write ", printable(*output_file));
  copy_all(*(output_file ? stream_source(std::make_shared<File>(File::open(made, O_RDONLY)))
                         : output.read()),
           out);
  return "";
}

}  // namespace

void apply(Reader& reader, const Options& options, const Application& application, Sink& out) {
  if (reader.pieces().empty()) return;
  if (options.text("output-file").starts_with('/'))
    throw UsageError("the output file must be a name in the program's own directory");
  timeout_of(options);
  const uint64_t retries = options.count("retries", 0);
  Launch launch{
      .command = application.command, .environment = environment_of(options), .isolated = true};
  std::string& program = launch.command.front();
  if (program.find('/') != std::string::npos) program = std::filesystem::absolute(program);

  const DeferredSignals deferred;  // So that the program is ended, and its directory removed.
  const ScratchDirectory scratch(application.scratch);
  const std::string name = chunk_name(reader);
  const std::string original = join_path(scratch.path(), name);
  if (!write_chunk(reader, original)) return;
  const Piece& piece = reader.pieces().front();
  Spool errors;
  for (uint64_t failures = 0;; ++failures) {
    // An attempt that may be repeated gets a directory and a copy of its own to spoil.
    std::optional<ScratchDirectory> own;
    launch.directory = failures < retries ? own.emplace(join_path(scratch.path(), "attempt")).path()
                                          : scratch.path();
    const std::string chunk = join_path(launch.directory, name);
    if (own) std::filesystem::copy_file(original, chunk);
    launch.environment.insert(
        launch.environment.end(),
        {"RP_INPUT=" + chunk, "RP_SOURCE=" + piece.name, "PWD=" + launch.directory});
    const std::string problem = attempt(launch, chunk, options, errors, out);
    if (!problem.empty() && failures < retries) continue;
    keep_errors(errors, application.errors_path);
    if (problem.empty()) break;
    throw ProgramFailed(
        describe_input(piece, options), ": ",
        options.has("command") ? "the command" : printable(application.command[0]), ' ', problem,
        retries > 0 ? cat(", on the last of ", retries + 1, " attempts") : "", last_lines(errors));
  }
  if (!application.errors_path.empty()) return;
  const SourcePtr unshown = errors.read();
  for (Buffer text; unshown->read_into(text, 64 * kKiB) > 0; text.clear())
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace rp
