#include "make/publish.h"

#include "base/utf8.h"
#include "format/formats.h"
#include "io/spool.h"
#include "make/guesses.h"
#include "make/journal.h"
#include "ops/copy.h"
#include "ops/show.h"

namespace rp {
namespace {

// "" keeps the records' format; else "parse", or the option of rp-show that converts them.
std::string conversion_of(const Result& result) {
  if (result.format == &kRaw) return "";
  if (ascii_lower(without_compression_extension(result.path)).ends_with(".json")) return "json";
  const Format* wanted = format_by_extension(result.path);
  if (wanted == nullptr || wanted == result.format || wanted == &kLines || wanted == &kRaw)
    return "";
  if (wanted == &kJsonLines) return "parse";
  if (wanted->name == "csv" || wanted->name == "tsv") return std::string(wanted->name);
  throw UsageError(printable(result.path), ": ", result.format->name,
                   " records cannot be written as ", wanted->name);
}

// An application may leave out its last line feed, which would glue two lines together.
void concatenate(const Pieces& pieces, bool text, size_t threads, Sink& sink) {
  Gatherer out(sink, threads > 1);
  bool open_line = false;
  for (const Piece& piece : pieces) {
    const StoredFile file(piece);
    const SourcePtr source = decompress(file.read(), compression_named(piece.path), file.name());
    for (bool starts = true;; starts = false) {
      Buffer& bytes = out.buffer();
      const size_t before = bytes.size();
      if (starts && open_line) bytes.append('\n');
      if (source->read_into(bytes, 256 * kKiB) == 0) {
        bytes.truncate(before);
        break;
      }
      open_line = text && !bytes.view().ends_with('\n');
    }
  }
  out.flush();
}

// A large result that would be a copy of one stage file becomes a hard link to it. An edit of the
// result then shows as damage to the stage file, which is made again.
std::optional<Written> share_stage_file(StageDirectory& stages, const Plan& plan,
                                        const Result& result, Journal& journal) {
  constexpr uint64_t kWorthSharing = 16 * kMiB;
  if (result.slices.size() != 1 || !conversion_of(result).empty()) return std::nullopt;
  const JobFiles files = stages.files_of(plan.jobs[result.slices[0].job]);
  auto record = JobRecord::load(files);
  if (!record) return std::nullopt;
  Written& file = record->outputs.at(result.slices[0].output);
  if (file.stamp.size < kWorthSharing ||
      compression_named(file.path) != compression_named(result.path) || !is_intact(file)) {
    return std::nullopt;
  }
  if (!result.source.empty()) journal.note(result.path, file.digest);
  if (!share_file(file.path, result.path)) return std::nullopt;
  file.stamp.changed = stamp_of(file.path).value_or(Stamp()).changed;
  record->save(files);
  return Written{result.path, file.stamp, file.digest};
}

struct HashedSink final : Sink {
  explicit HashedSink(Sink& to) : out(to) {}
  void write(std::string_view bytes) override {
    hasher.update(bytes);
    out.write(bytes);
  }

  Sink& out;
  Hasher hasher;
};

Written copy_stage_files(Workspace& workspace, const Plan& plan, const Survey& done,
                         const Result& result, Journal& journal) {
  const bool compressed = compression_named(result.path) != Compression::kNone;
  Output out(result.path, {.hashed = compressed});
  HashedSink text(out);
  write_result(workspace, plan, result, text);
  for (const Slice& slice : result.slices) {
    const auto& record = done.records[slice.job];
    if (!record) continue;
    if (Written read = record->outputs.at(slice.output); !is_intact(read))
      throw InputChanged(printable(read.path));
  }
  const Digest digest = text.hasher.take();
  // Only a `per_input` result can be left behind by a later run.
  if (!result.source.empty()) journal.note(result.path, digest);
  Written file = out.commit();
  if (!compressed) file.digest = digest;
  return file;
}

}  // namespace

void check_publishable(const Result& result) { conversion_of(result); }

void write_result(Workspace& workspace, const Plan& plan, const Result& result, Sink& out) {
  Pieces pieces;
  for (const Slice& slice : result.slices) pieces.push_back(workspace.stages.piece_of(plan, slice));
  const std::string conversion = conversion_of(result);
  if (conversion.empty() && (pieces.size() == 1 || result.format->writer == nullptr)) {
    return concatenate(pieces, result.format != &kRaw, workspace.variables.threads, out);
  }
  Options options = result.reading;
  if (!options.has("regex")) options.set("format", result.format->name);
  options.add("jobs", cat(workspace.variables.threads));
  if (!conversion.empty()) options.add("parse");
  try {
    Reader reader(options, std::move(pieces));
    if (conversion.empty() || conversion == "parse") return copy_records(reader, out);
    show(reader, {{conversion, ""}}, out);
  } catch (const Error& error) {
    const std::string advice = advice_on_guess(plan, result.slices);
    if (advice.empty()) throw;
    throw Error(error.what(), advice);
  }
}

std::vector<const Result*> outdated_results(Workspace& workspace, const Plan& plan) {
  std::vector<const Result*> outdated;
  for (const Result& result : plan.results) {
    const auto known = workspace.view.results.find(result.path);
    if (known == workspace.view.results.end() ||
        known->second.fingerprint != result.fingerprint() || !is_intact(known->second.file)) {
      outdated.push_back(&result);
    }
  }
  return outdated;
}

void publish(Workspace& workspace, const Plan& plan, const Survey& done) {
  const std::vector<const Result*> outdated = outdated_results(workspace, plan);
  // Noted beforehand, a result among the data is not taken for an input after a kill.
  for (const Result* result : outdated) workspace.view.results[result->path].fingerprint = {};
  for (const Result& result : plan.results) {
    Published& published = workspace.view.results[result.path];
    published.among_data = workspace.is_among_data(result.path);
    published.directory = result.directory;
    published.source = result.source;
  }
  workspace.save_view();
  Journal journal(workspace.view_path());
  for (const Result* result : outdated) {
    const auto shared = share_stage_file(workspace.stages, plan, *result, journal);
    Published& published = workspace.view.results[result->path];
    published.file = shared ? *shared : copy_stage_files(workspace, plan, done, *result, journal);
    published.fingerprint = result->fingerprint();
  }
  workspace.save_view();
  journal.remove();
}

}  // namespace rp
