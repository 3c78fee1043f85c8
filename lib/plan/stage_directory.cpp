#include "plan/stage_directory.h"

#include "base/utf8.h"

namespace rp {
namespace {

constexpr size_t kNonceSize = 16;

}  // namespace

RunName RunName::of(const Job& job) { return {job.stage, job.nonce.hex().substr(0, kNonceSize)}; }

std::optional<RunName> RunName::parse(std::string_view stage, std::string_view run) {
  const auto number = parse_count(stage);
  const size_t dash = run.find('-');
  const std::string_view nonce = run.substr(dash + 1);
  if (!number || !parse_count(run.substr(0, dash)) || nonce.size() != kNonceSize ||
      !from_hex(nonce) || dash == std::string_view::npos) {
    return std::nullopt;
  }
  return RunName{*number, std::string(nonce)};
}

StageDirectory::StageDirectory(std::string root) : root_(std::move(root)) {
  while (root_.size() > 1 && root_.ends_with('/')) root_.pop_back();
  const auto version = parse_count(trim(read_file(private_path("format")).value_or("")));
  if (version > kFormatVersion) {
    throw Error(printable(root_), ": was written by a later Ripplemake (format ",
                version.value_or(0), "); upgrade, or name another directory with WORK=");
  }
  refresh();
}

StageDirectory StageDirectory::moved_to(std::string root) const {
  StageDirectory moved = *this;
  moved.root_ = std::move(root);
  return moved;
}

std::string StageDirectory::private_path(std::string_view name) const {
  return join_path(root_, cat(kStageMarker, '/', name));
}

void StageDirectory::create() const {
  const std::string version = cat(kFormatVersion, '\n');
  if (read_file(private_path("format")) != version) write_file(private_path("format"), version);
}

void StageDirectory::refresh() {
  found_.clear();
  for (const auto& stage : list_directory(root_)) {
    if (!parse_count(stage)) continue;
    for (const auto& run : list_directory(join_path(root_, stage))) {
      if (const auto name = RunName::parse(stage, run)) found_.emplace(*name, cat(stage, '/', run));
    }
  }
}

std::string StageDirectory::run_of(const Job& job) {
  const RunName name = RunName::of(job);
  const auto found = found_.lower_bound(name);
  if (found != found_.end() && found->first == name) return found->second;
  return named_.try_emplace(name, cat(job.stage, '/', job.timestamp, '-', name.nonce))
      .first->second;
}

JobFiles StageDirectory::files_of(const Job& job) {
  return {join_path(root_, cat(run_of(job), '/', job.number, ".job"))};
}

std::string StageDirectory::path_of(const Job& job, size_t output) {
  return join_path(root_, cat(run_of(job), '/', job.outputs[output].relative_path()));
}

Piece StageDirectory::piece_of(const Plan& plan, const Slice& slice, bool by_source) {
  Piece piece = slice.input != nullptr ? slice.input->piece(slice.range, slice.head_size)
                                       : Piece::whole(path_of(plan.jobs[slice.job], slice.output));
  if (by_source)
    piece.name = slice.source.empty() ? cat("stage ", plan.jobs[slice.job].stage) : slice.source;
  return piece;
}

Pieces StageDirectory::inputs_of(const Plan& plan, const Job& job) {
  Pieces pieces;
  pieces.reserve(job.inputs.size());
  for (const Slice& slice : job.inputs)
    pieces.push_back(piece_of(plan, slice, job.task.sees_names));
  return pieces;
}

Strings StageDirectory::command_of(const Plan& plan, const Job& job, size_t threads) {
  Options options = job.task.options;
  for (const SideInput& side : job.task.sides)
    options.add(side.option, side.prefix + piece_of(plan, side.slice).path);
  options.add_all(job.task.tuning);
  // The function's whole memory is more than the part that can be spilled.
  if (job.task.memory_size > 0) options.add("memory", cat(job.task.memory_size * kMiB * 3 / 4));
  options.add("jobs", cat(threads));
  options.add("job", files_of(job).list);
  const OutputName& first = job.outputs.front();
  const bool bins = options.has("pivots");
  if (bins || options.has("parts")) {
    options.add("dir", join_path(root_, run_of(job)));
    options.add("names", bins ? cat("{n}/", base_name(first.relative_path()))
                              : cat(first.bin, "/{n}-{last}.", first.extension));
  } else {
    options.add("output", path_of(job, 0));
  }
  Strings words = options.arguments();
  words.insert(words.begin(), job.task.program);
  return words;
}

}  // namespace rp
