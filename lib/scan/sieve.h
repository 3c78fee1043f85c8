// From a block of text to the records that a command works on.
#pragma once

#include <exception>

#include "record/expression.h"
#include "scan/blocks.h"
#include "scan/tally.h"

namespace rp {

// Where a record stands in the whole input. Only the order of positions has a meaning.
struct Position {
  uint64_t piece = 0;
  uint64_t ordinal = 0;
  auto operator<=>(const Position&) const = default;
};

// What became of a block, to be entered in the Ledger in the order of the input.
struct Outcome {
  size_t piece = 0;
  uint64_t piece_start = 0;  // The offset of the piece in its text.
  uint64_t lines = 0;        // With those of the header, for the block that follows it.
  uint64_t header_lines = 0;
  uint64_t parsed = 0;
  bool lenient = false;
  std::string_view left_out;  // As in a Batch.
  Counts counts;
  std::vector<Reject> rejects;
  std::exception_ptr failure;
};

// Reads, decodes, checks and filters blocks for one thread, and holds the current block's records.
class Sieve {
 public:
  // `fields` must already hold those of the conditions.
  Sieve(const Settings& settings, FieldSet& fields);

  // Takes the next block of a piece, and tells whether more follow. Only this step needs the reader
  // to itself.
  bool read(BlockReader& reader, const Piece& piece, size_t index,
            size_t size = BlockReader::kBlockSize);
  // Decodes that block. After a failure, which the outcome holds, no record is kept.
  Outcome sift();

  // The rows that passed, in order.
  const std::vector<uint32_t>& kept() const { return kept_; }
  const Value* values(uint32_t row) const { return batch_.values(row); }
  std::string_view text(uint32_t row) const { return batch_.rows[row].text; }
  Position position(uint32_t row) const { return {outcome_.piece, offset_ + row}; }
  // Counted from 0 at the start of the block.
  uint32_t line(uint32_t row) const { return batch_.rows[row].line; }
  const Layout& layout() const { return *layout_; }
  // Holds text until the next block.
  Arena& arena() { return batch_.arena; }

  // All top-level fields of a row; valid until the next call.
  std::vector<Member>& members(uint32_t row);
  void append_json(uint32_t row, Buffer& out) {
    decoder_->append_json(batch_.rows[row], arena(), out);
  }

  FieldReport field_report() const;

 private:
  void decode();
  void note_fields();
  void note_lookalike(size_t slot);
  void name_the_file(size_t slot);
  void require_numbers(size_t slot);

  const Settings& settings_;
  const FieldSet& fields_;
  std::vector<ExpressionPtr> conditions_;
  std::vector<size_t> unseen_;  // Slots.
  FieldReport report_;
  bool table_ = false;  // The block's values are typed by their looks.

  LayoutPtr layout_;
  LayoutPtr decoded_layout_;  // The one that decoder_ was made for.
  std::unique_ptr<Decoder> decoder_;
  const Piece* piece_ = nullptr;
  Buffer buffer_;
  Block block_;
  uint64_t offset_ = 0;
  Outcome outcome_;
  Batch batch_;
  std::vector<uint32_t> kept_;
  std::vector<Member> members_;
};

}  // namespace rp
