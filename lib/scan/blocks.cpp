#include "scan/blocks.h"

#include <algorithm>

#include "base/marks.h"

namespace rp {
namespace {

uint64_t fraction_of(uint64_t size, uint64_t index, uint64_t count) {
  return static_cast<uint64_t>(static_cast<unsigned __int128>(size) * index / count);
}

Range range_of_part(TextFile& file, const Settings& settings, const Part& part) {
  const uint64_t size = file.size();
  Cutter cutter(file, settings);
  const uint64_t begin = cutter.cut_before(fraction_of(size, part.index - 1, part.count));
  return {begin, cutter.cut_before(fraction_of(size, part.index, part.count)) - begin};
}

// Catches a range that was made up, or printed for another file, where that is cheap.
void check_range(TextFile& file, const Range& range) {
  if (!file.direct()) return;
  if (range.end() > file.size()) throw Error(file.name(), ": the range goes past its end");
  for (const uint64_t edge : {range.offset, range.end()}) {
    if (edge <= file.body_offset() || edge == file.size() || !file.layout()->resynchronises())
      continue;
    Buffer before;
    file.read(edge - 1, edge)->fill(before, 1);
    if (before.view() != "\n" && !file.format().has_header) {
      throw Error(file.name(), ": byte ", edge, " is inside a record; use a range from rp-split");
    }
  }
}

}  // namespace

BlockReader::BlockReader(const Piece& piece, const Settings& settings)
    : settings_(settings), file_(piece, settings) {
  uint64_t end = kToEnd;
  if (piece.is_slice()) {
    const Range range = piece.part ? range_of_part(file_, settings, *piece.part) : *piece.range;
    if (piece.range && !piece.expected) check_range(file_, range);
    start_ = range.offset;
    end = std::max(range.end(), file_.body_offset());
    empty_ = range.length == 0;
    reaches_end_ = !empty_ && (!file_.direct() || end >= file_.size());
  }
  offset_ = std::max(start_, file_.body_offset());
  source_ = file_.read(offset_, end);
}

Block BlockReader::next(Buffer& buffer, size_t size) {
  buffer.clear();
  buffer.room(size + size / 4);  // So that it need not move when a block follows a carried line.
  buffer.append(carry_.view());
  size_t whole = 0;
  while (whole == 0 && !done_) {
    // A large record is searched for its end each time it has doubled, which keeps the work linear.
    if (buffer.size() > settings_.max_record + 1) throw RecordTooLarge(settings_.max_record);
    done_ = buffer.size() < size
                ? source_->read_into(buffer, size) == 0
                : !source_->fill(buffer, std::min(2 * buffer.size(), settings_.max_record + size));
    done_ = done_ || source_->exhausted();
    whole = done_ ? buffer.size() : file_.layout()->whole_records(buffer.view());
  }
  carry_.clear();
  carry_.append(buffer.view().substr(whole));
  buffer.truncate(whole);
  offset_ += whole;
  if (done_ && buffer.view().ends_with('\x1a')) buffer.truncate(--whole);  // DOS ends a file so.
  if (whole > 0 && !buffer.view().ends_with('\n')) buffer.append('\n');
  return {buffer.view(), done_ && reaches_end_ && !source_->stopped_early()};
}

uint64_t Cutter::cut_before(uint64_t offset) {
  if (file_.direct() && offset >= file_.size()) {
    cut_ = file_.size();
    ended_ = true;
  }
  if (!ended_ && offset > cut_) {
    if (file_.direct() && file_.layout()->resynchronises()) {
      look_back_from(offset);
    } else {
      read_up_to(offset);
    }
  }
  return cut_ == file_.body_offset() && !ended_ ? 0 : cut_;
}

void Cutter::look_back_from(uint64_t offset) {
  const uint64_t floor = std::max(cut_, looked_ - std::min(looked_, 2 * kKiB));
  looked_ = offset;
  for (uint64_t end = offset, window = 16 * kKiB;; window = std::min(2 * window, 4 * kMiB)) {
    const uint64_t begin = end - std::min(window, end - floor);
    text_.clear();
    file_.read(begin, end)->fill(text_, end - begin);
    const size_t whole = file_.layout()->whole_records(text_.view());
    if (whole > 0) cut_ = begin + whole;
    if (whole > 0 || begin == floor) return;
    end = begin + 2 * kKiB;
  }
}

void Cutter::read_up_to(uint64_t offset) {
  if (!source_) source_ = file_.read(cut_, kToEnd);
  while (true) {
    const std::string_view text = text_.view().substr(consumed_);
    const bool arrived = cut_ + text.size() > offset;
    const size_t whole = file_.layout()->whole_records(text.substr(0, offset - cut_));
    cut_ += whole;
    consumed_ += whole;
    if (arrived) return;
    text_.erase_front(std::exchange(consumed_, 0));
    const size_t before = text_.size();
    if (before > settings_.max_record + 1) {
      throw Error(file_.name(), ": byte ", cut_, ": ", RecordTooLarge(settings_.max_record).what());
    }
    source_->fill(text_, before + std::max(before, BlockReader::kBlockSize));
    if (text_.size() == before) {
      cut_ += before;
      ended_ = true;
      return;
    }
  }
}

std::vector<Range> cut_by_size(TextFile& file, const Settings& settings, uint64_t chunk_size) {
  std::vector<Range> ranges;
  Cutter cutter(file, settings);
  for (uint64_t begin = 0, target = chunk_size; !cutter.ended(); target += chunk_size) {
    const uint64_t end = cutter.cut_before(target);
    if (end > begin) ranges.push_back({begin, end - begin});
    begin = end;
  }
  return ranges;
}

std::vector<Range> cut_into_parts(TextFile& file, const Settings& settings, uint64_t count) {
  std::vector<Range> ranges;
  const uint64_t size = file.size();
  Cutter cutter(file, settings);
  for (uint64_t begin = 0; ranges.size() < count; begin = ranges.back().end()) {
    ranges.push_back(
        {begin, cutter.cut_before(fraction_of(size, ranges.size() + 1, count)) - begin});
  }
  return ranges;
}

uint64_t count_lines_before(const Piece& piece, const Settings& settings, uint64_t offset) {
  const Piece unchecked{.path = piece.path, .name = piece.name};
  TextFile file(unchecked, settings);
  const SourcePtr source = file.read(0, offset);
  uint64_t lines = 0;
  Offsets feeds;
  for (Buffer text; source->read_into(text, BlockReader::kBlockSize) > 0; text.clear()) {
    find_bytes(text.view(), cat(file.layout()->line_end()), feeds);
    lines += feeds.all().size();
  }
  return lines;
}

}  // namespace rp
