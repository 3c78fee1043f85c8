#include "make/publish.h"

#include "base/utf8.h"
#include "format/formats.h"
#include "io/spool.h"
#include "ops/copy.h"
#include "ops/show.h"
#include "plan/survey.h"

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
void concatenate(const Pieces& pieces, bool text, Sink& out) {
  bool open_line = false;
  for (const Piece& piece : pieces) {
    const StoredFile file(piece);
    const SourcePtr source = decompress(file.read(), compression_named(piece.path), file.name());
    bool starts = true;
    for (Buffer bytes; source->read_into(bytes, 512 * kKiB) > 0; bytes.clear()) {
      if (std::exchange(starts, false) && open_line) out.write("\n");
      out.write(bytes.view());
      open_line = text && !bytes.view().ends_with('\n');
    }
  }
}

}  // namespace

void check_publishable(const Result& result) { conversion_of(result); }

void write_result(Workspace& workspace, const Plan& plan, const Result& result, Sink& out) {
  Pieces pieces;
  for (const Slice& slice : result.slices) pieces.push_back(workspace.stages.piece_of(plan, slice));
  const std::string conversion = conversion_of(result);
  if (conversion.empty() && (pieces.size() == 1 || result.format->writer == nullptr)) {
    return concatenate(pieces, result.format != &kRaw, out);
  }
  Options options = result.reading;
  if (!options.has("regex")) options.set("format", result.format->name);
  options.add("jobs", cat(workspace.variables.threads));
  if (!conversion.empty()) options.add("parse");
  Reader reader(options, std::move(pieces));
  if (conversion.empty() || conversion == "parse") return copy_records(reader, out);
  show(reader, {{conversion, ""}}, out);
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

void publish(Workspace& workspace, const Plan& plan) {
  const std::vector<const Result*> outdated = outdated_results(workspace, plan);
  // Noted beforehand, a result among the data is not taken for an input after a kill.
  for (const Result* result : outdated) workspace.view.results[result->path].fingerprint = {};
  workspace.save_view();
  for (const Result* result : outdated) {
    Output out(result->path, {.hashed = true});
    write_result(workspace, plan, *result, out);
    workspace.view.results[result->path] = {result->fingerprint(), out.commit()};
  }
  workspace.save_view();
}

}  // namespace rp
