#include "cli/filter.h"

#include <sys/resource.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "base/report.h"
#include "base/utf8.h"
#include "format/idle_options.h"
#include "io/walk.h"
#include "ops/apply.h"

namespace rp {
namespace {

OptionSpecs filter_options() {
  OptionSpecs all = reading_options();
  all.insert(
      all.end(),
      {
          {"rejects", 0, Arity::kOne, "FILE", "list the records set aside in FILE, as JSON lines"},
          {"parse", 0, Arity::kFlag, "",
           "check records in full and write them as JSON, as after rp-parse"},
          {"files-from", 0, Arity::kOne, "LIST",
           "read the inputs named in LIST: paths, or lines from rp-split"},
          {"range", 0, Arity::kOne, "OFFSET+LENGTH",
           "read only this range, as printed by rp-split"},
          {"part", 0, Arity::kOne, "K/N", "read only the K-th of N slices of each input"},
          {"output", 'o', Arity::kOne, "FILE",
           "write FILE, whole or not at all; .zst and .gz compress"},
          {"jobs", 'j', Arity::kOne, "N", "use N threads (default: every core)"},
          {"memory", 0, Arity::kOne, "SIZE",
           "spill to $TMPDIR past this much memory (default 384M)"},
          {"job", 0, Arity::kOne, "LIST",
           "run as a pipeline's job: read LIST's inputs, leave a record beside it"},
          {"guard", 0, Arity::kMany, "DIGEST:PATH",
           "in a job: fail if PATH has been touched since it was planned"},
      });
  return all;
}

JobFailure::Cause cause_of(const std::exception& error) {
  if (dynamic_cast<const InputChanged*>(&error) != nullptr) return JobFailure::kInputChanged;
  return dynamic_cast<const ProgramFailed*>(&error) != nullptr ? JobFailure::kProgramFailed
                                                               : JobFailure::kOther;
}

}  // namespace

Filter::Filter(Arguments& arguments)
    : options(arguments.options),
      operands(arguments.operands),
      before_dashes_(arguments.before_dashes),
      record_{.started = microseconds_now()} {
  if (const auto list = options.find("job")) job_ = JobFiles{*list};
}

Pieces Filter::pieces() const {
  const auto list = job_ ? job_->list : options.find("files-from");
  Pieces pieces = list ? read_piece_list(*list) : Pieces();
  pieces.insert(pieces.begin(), operands.size(), Piece());
  std::ranges::transform(operands, pieces.begin(), Piece::whole);
  if (!list && pieces.empty()) pieces.push_back(Piece::whole("-"));
  if (options.has("range") && (options.has("part") || pieces.size() != 1)) {
    throw UsageError("--range takes one input, and no --part");
  }
  for (Piece& piece : pieces) {
    if (piece.is_slice() && (options.has("range") || options.has("part"))) {
      throw UsageError("the list holds ranges already, so --range and --part cannot be added");
    }
    if (const auto range = options.find("range")) piece.range = Range::parse(*range);
    if (const auto part = options.find("part")) piece.part = Part::parse(*part);
  }
  return pieces;
}

Reader& Filter::reader() {
  if (reader_) return *reader_;
  Reader& reader = reader_.emplace(
      options, pieces(), job_ ? job_->rejects() : options.text("rejects"), job_.has_value());
  if (job_) return reader;
  std::set<const Format*> formats;
  for (const Piece& piece : reader.pieces()) formats.insert(&format_for(options, piece.path));
  for (const auto& warning : idle_options(options, formats)) report(warning);
  return reader;
}

Output& Filter::output(const Format& format) {
  const std::string path = options.text("output", "-");
  const Format* named = format_by_extension(path);
  if (named != nullptr && named != &format && named != &kLines && named != &kRaw &&
      &format != &kRaw) {
    throw UsageError(printable(path), ": is named as ", named->name, ", but the output is ",
                     format.name, "; give another name, or convert with ",
                     named == &kJsonLines ? "rp-parse" : "rp-show");
  }
  if (!output_) return output_.emplace(path, OutputMode{.hashed = job_.has_value()});
  return *output_;
}

Strings Filter::take_operands_after_dashes() {
  Strings taken(operands.begin() + before_dashes_, operands.end());
  operands.resize(before_dashes_);
  return taken;
}

void Filter::list(const std::vector<Written>& files) {
  if (job_) {
    record_.outputs = files;
    return;
  }
  Buffer lines;
  for (const Written& file : files)
    append_piece(lines, {file.path, file.path, Range{0, file.stamp.size}});
  output().write(lines.view());
}

// What a job reads by its path is not hashed again, but it must not have been touched.
void Filter::check_guards() const {
  for (const std::string_view guard : options.all("guard")) {
    const std::string path(guard.substr(guard.find(':') + 1));
    const bool exists = stamp_of(path) || is_directory(path);
    if (!exists || !guard.starts_with(digest_of_stamps(walk(path)).hex()))
      throw InputChanged(printable(path));
  }
}

void Filter::finish() {
  check_guards();
  JobRecord& record = record_;
  if (output_) record.outputs.push_back(output_->commit());
  if (!job_) return;
  if (reader_) record.tally = reader_->ledger().tally();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  utsname system{};
  uname(&system);
  record.elapsed = microseconds_now() - record.started;
  record.peak_memory = usage.ru_maxrss * kKiB;
  record.host = system.nodename;
  record.save(*job_);
}

void Filter::fail(const JobFailure& failure) const {
  try {
    if (job_) failure.save(*job_);
  } catch (const Error&) {  // The failure itself is what the user needs to read.
    return;
  }
}

int run_filter(Command command, int argc, char** argv, const std::function<void(Filter&)>& body) {
  command.shared_options = filter_options();
  return run_command(command, argc, argv, [&](Arguments& arguments) {
    Filter filter(arguments);
    try {
      body(filter);
      filter.finish();
    } catch (const std::exception& error) {
      filter.fail({error.what(), cause_of(error)});
      throw;
    }
    return 0;
  });
}

}  // namespace rp
