// Cutting a text into whole records: blocks to decode, and ranges to hand to other jobs.
#pragma once

#include "scan/text_file.h"

namespace rp {

// A record is larger than the limit.
class RecordTooLarge : public Error {
 public:
  explicit RecordTooLarge(uint64_t limit)
      : Error("a record is larger than ", describe_size(limit), "; --max-record raises the limit") {
  }
};

// Reads a piece in blocks of whole records.
class BlockReader {
 public:
  static constexpr size_t kBlockSize = 256 * kKiB;

  // Both arguments must outlive it.
  BlockReader(const Piece& piece, const Settings& settings);

  TextFile& file() { return file_; }
  // Where the piece starts in its text, and where the next block does.
  uint64_t start() const { return start_; }
  uint64_t offset() const { return offset_; }
  bool done() const { return done_; }
  // A slice of no bytes, which has not even the header.
  bool empty() const { return empty_; }

  // Reads the next block into `buffer`. Only the last one can be empty. Throws RecordTooLarge.
  Block next(Buffer& buffer, size_t size = kBlockSize);

 private:
  const Settings& settings_;
  TextFile file_;
  SourcePtr source_;
  Buffer carry_;  // The start of a record that the last block had no room for.
  uint64_t start_ = 0;
  uint64_t offset_ = 0;
  bool reaches_end_ = true;
  bool empty_ = false;
  bool done_ = false;
};

// Finds record boundaries near ascending offsets.
class Cutter {
 public:
  Cutter(TextFile& file, const Settings& settings) : file_(file), settings_(settings) {}

  // The last boundary that can be told from the text before `offset`: 0 if that is the first
  // record's start. At or past the end of the text, it is that end, and ended() becomes true.
  uint64_t cut_before(uint64_t offset);
  bool ended() const { return ended_; }

 private:
  void look_back_from(uint64_t offset);
  void read_up_to(uint64_t offset);

  TextFile& file_;
  const Settings& settings_;
  uint64_t cut_ = file_.body_offset();
  uint64_t looked_ = 0;  // No boundary lies between cut_ and this.
  SourcePtr source_;
  Buffer text_;
  size_t consumed_ = 0;  // Where cut_ is in text_.
  bool ended_ = false;
};

// Consecutive ranges that cover the text, cut at or before each multiple of `chunk_size`.
std::vector<Range> cut_by_size(TextFile& file, const Settings& settings, uint64_t chunk_size);
// Exactly `count` ranges, of which some may be empty.
std::vector<Range> cut_into_parts(TextFile& file, const Settings& settings, uint64_t count);

// The line ends of a piece's text before `offset`.
uint64_t count_lines_before(const Piece& piece, const Settings& settings, uint64_t offset);

}  // namespace rp
