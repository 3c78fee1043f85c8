#include "make/watch/retrace.h"

#include "scan/blocks.h"

namespace rp {
namespace {

// The lines of a file's text, after its header.
class Lines {
 public:
  Lines(Piece piece, const Settings& settings)
      : piece_(std::move(piece)),
        file_(piece_, settings),
        source_(file_.read(file_.body_offset(), kToEnd)),
        number_(file_.header_lines()) {}

  // That of the line that next() gave last.
  uint64_t number() const { return number_; }

  std::optional<std::string_view> next() {
    size_t end = 0;
    for (size_t from = start_;
         (end = text_.find(file_.layout()->line_end(), from)) == text_.npos;) {
      from = text_.erase(0, std::exchange(start_, 0)).size();
      Buffer more;
      if (source_->read_into(more, BlockReader::kBlockSize) == 0) {
        if (text_.empty()) return std::nullopt;
        more.append(file_.layout()->line_end());
      }
      text_ += more.view();
    }
    ++number_;
    const size_t start = std::exchange(start_, end + 1);
    return trim(std::string_view(text_).substr(start, end - start));
  }

 private:
  Piece piece_;
  TextFile file_;
  SourcePtr source_;
  uint64_t number_;
  std::string text_;
  size_t start_ = 0;
};

}  // namespace

// The chunks that a job has cut from an input hold its lines in order, less the blank ones and
// those set aside. So reading both side by side tells where each line came from.
class Retracer::Tandem {
 public:
  Tandem(const Job& split, const Job& reader, const Input& input, StageDirectory& stages)
      : split_(split),
        input_(input),
        stages_(stages),
        input_settings_(split.task.options),
        chunk_settings_(reader.task.options),
        original_(Piece::whole(input.piece().path), input_settings_) {}

  bool can_reach(const Job& split, const Input& input, size_t chunk, uint64_t line) const {
    return &split == &split_ && &input == &input_ &&
           (!copy_ || std::pair(chunk, line) >= std::pair(opened_ - 1, copy_->number()));
  }

  // Nothing if a chunk is gone, or is not spelled like the input.
  std::optional<uint64_t> original_line(size_t chunk, uint64_t line) {
    while (!lost_ && (!copy_ || opened_ <= chunk || copy_->number() < line)) {
      if (const auto wanted = copy_ ? copy_->next() : std::nullopt) {
        auto found = original_.next();
        while (found && found != wanted) found = original_.next();
        lost_ = !found;
      } else {
        lost_ = opened_ > chunk || !stamp_of(stages_.path_of(split_, opened_));
        if (!lost_)
          copy_.emplace(Piece::whole(stages_.path_of(split_, opened_++)), chunk_settings_);
      }
    }
    return lost_ ? std::nullopt : std::optional(original_.number());
  }

 private:
  const Job& split_;
  const Input& input_;
  StageDirectory& stages_;
  Settings input_settings_;
  Settings chunk_settings_;
  Lines original_;
  std::optional<Lines> copy_;
  size_t opened_ = 0;
  bool lost_ = false;
};

Retracer::Retracer(const Plan& plan, StageDirectory& stages) : plan_(plan), stages_(stages) {}
Retracer::~Retracer() = default;

void Retracer::pass(const Slice& slice, uint64_t lines) {
  if (slice.input == nullptr || !slice.range) return;
  lines_before_.emplace(std::pair(slice.input, 0), 0);
  const auto before = lines_before_.find({slice.input, slice.range->offset});
  if (before != lines_before_.end())
    lines_before_.emplace(std::pair(slice.input, slice.range->end()), before->second + lines);
}

Place Retracer::locate(const Job& reader, const Slice& slice, uint64_t line) {
  if (slice.input != nullptr) {
    const uint64_t offset = slice.range.value_or(Range()).offset;
    const auto [before, unknown] = lines_before_.emplace(std::pair(slice.input, offset), 0);
    if (unknown && offset > 0)
      before->second =
          count_lines_before(slice.input->piece(), Settings(reader.task.options), offset);
    return {slice.input->path, before->second + line};
  }
  const Job& maker = plan_.jobs[slice.job];
  if (maker.task.program == "rp-split" && maker.inputs[0].input != nullptr) {
    const Input& input = *maker.inputs[0].input;
    if (!tandem_ || !tandem_->can_reach(maker, input, slice.output, line))
      tandem_ = std::make_unique<Tandem>(maker, reader, input, stages_);
    // Inputs with the same contents share their chunks, so the name is the slice's own.
    if (const auto original = tandem_->original_line(slice.output, line))
      return {slice.source.empty() ? input.path : std::string(slice.source), *original};
  }
  return {stages_.path_of(maker, slice.output), line};
}

}  // namespace rp
