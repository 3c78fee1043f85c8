#include "scan/sieve.h"

#include <algorithm>
#include <numeric>

#include "base/utf8.h"

namespace rp {
namespace {

// For commands that add fields to JSON lines: they give the reader the option "objects".
void require_objects(Batch& batch, std::vector<uint32_t>& kept) {
  std::erase_if(kept, [&](uint32_t index) {
    const Row& row = batch.rows[index];
    if (row.text.starts_with('{') || trim(row.text).starts_with('{')) return false;
    batch.reject(row.text, row.line, "is not an object, so it has no fields to change");
    return true;
  });
}

}  // namespace

Sieve::Sieve(const Settings& settings, FieldSet& fields)
    : settings_(settings), fields_(fields), unseen_(fields.size()) {
  for (const auto& condition : settings.where)
    conditions_.push_back(parse_expression(condition, fields));
  std::iota(unseen_.begin(), unseen_.end(), 0);
  std::erase_if(unseen_, [&](size_t slot) { return fields[slot].need == Need::kOptional; });
}

bool Sieve::read(BlockReader& reader, const Piece& piece, size_t index, size_t size) {
  const TextFile& file = reader.file();
  piece_ = &piece;
  table_ = &file.format() == &kCsv || &file.format() == &kTsv;
  layout_ = file.layout();
  offset_ = reader.offset();
  block_ = {};
  outcome_ = {.piece = index, .piece_start = reader.start(), .lenient = file.format().lenient};
  const bool after_header = reader.start() == 0 && offset_ == file.body_offset() && !reader.empty();
  if (after_header) outcome_.header_lines = file.header_lines();
  try {
    block_ = reader.next(buffer_, size);
    outcome_.counts.bytes = reader.offset() - (after_header ? 0 : offset_);
  } catch (const RecordTooLarge& error) {
    outcome_.rejects.push_back({.line = 0, .reason = error.what(), .pardonable = false});
    outcome_.failure = std::current_exception();
  } catch (...) {
    outcome_.failure = std::current_exception();
  }
  return !outcome_.failure && !reader.done();
}

Outcome Sieve::sift() {
  kept_.clear();
  try {
    if (!outcome_.failure && (!block_.text.empty() || block_.last)) decode();
  } catch (...) {
    kept_.clear();
    outcome_.failure = std::current_exception();
  }
  return std::move(outcome_);
}

void Sieve::decode() {
  if (decoded_layout_ != layout_) decoder_ = layout_->decoder({fields_, settings_.parse});
  decoded_layout_ = layout_;
  batch_.reset(fields_.size());
  decoder_->decode(block_, batch_);
  if (block_.text.size() > settings_.max_record) {
    for (const Row& row : batch_.rows) {
      if (row.text.size() <= settings_.max_record) continue;
      batch_.reject("", row.line, RecordTooLarge(settings_.max_record).what()).pardonable = false;
    }
  }
  if (const auto slot = fields_.slot_of(kFileField)) name_the_file(*slot);
  note_fields();

  kept_.resize(batch_.rows.size());
  std::iota(kept_.begin(), kept_.end(), 0);
  for (const auto& condition : conditions_) {
    condition->select(batch_.values(0), batch_.width(), kept_, batch_.arena);
  }
  outcome_.counts.filtered = batch_.rows.size() - kept_.size();
  if (settings_.options.has("objects") && &settings_.format_of(piece_->path) == &kJsonLines) {
    require_objects(batch_, kept_);
  }
  for (size_t slot = 0; slot < fields_.size(); ++slot) {
    if (fields_[slot].need == Need::kNumeric) {
      require_numbers(slot);
    } else if (table_) {
      note_lookalike(slot);
    }
  }
  std::stable_sort(batch_.rejects.begin(), batch_.rejects.end(),
                   [](const Reject& a, const Reject& b) { return a.line < b.line; });
  outcome_.counts.kept = kept_.size();
  outcome_.counts.set_aside = batch_.rejects.size();
  outcome_.parsed = batch_.rows.size();
  outcome_.lines = batch_.lines;
  outcome_.left_out = batch_.left_out;
  outcome_.rejects = std::move(batch_.rejects);
}

void Sieve::name_the_file(size_t slot) {
  const Value name = Value::string(batch_.arena.copy(repair_utf8(piece_->name)));
  for (size_t row = 0; row < batch_.rows.size(); ++row) {
    if (batch_.values(row)[slot].kind == Kind::kMissing) batch_.values(row)[slot] = name;
  }
}

void Sieve::note_fields() {
  report_.records += batch_.rows.size();
  std::erase_if(unseen_, [&](size_t slot) {
    for (size_t row = 0; row < batch_.rows.size(); ++row) {
      if (batch_.values(row)[slot].kind != Kind::kMissing) return true;
    }
    return false;
  });
  constexpr size_t kSampled = 16;
  for (uint32_t row = 0; !unseen_.empty() && row < std::min(batch_.rows.size(), kSampled); ++row) {
    for (const Member& member : members(row)) {
      if (member.value.kind != Kind::kMissing) report_.note_seen(member.name);
    }
  }
}

// A spreadsheet's 1,234.50 or $5 among plain numbers would be passed over without a word.
void Sieve::note_lookalike(size_t slot) {
  const std::string& name = fields_[slot].name;
  const size_t rows = batch_.rows.size();
  size_t first_number = 0;
  while (first_number < rows && !batch_.values(first_number)[slot].is_number()) ++first_number;
  if (first_number == rows || report_.lookalikes.contains(name)) return;
  for (size_t row = 0; row < rows; ++row) {
    const Value& value = batch_.values(row)[slot];
    if (!value.is_string() ||
        value.text().find_first_not_of("0123456789.,'+-()% $€£") != std::string_view::npos ||
        std::ranges::none_of(value.text(), is_digit) ||
        std::ranges::all_of(value.text(), is_digit)) {
      continue;
    }
    report_.lookalikes[name] = characters(value.text(), 0, 40);
    return;
  }
}

void Sieve::require_numbers(size_t slot) {
  const auto fit = [&](uint32_t row) {
    return values(row)[slot].is_number() | values(row)[slot].is_absent();
  };
  if (std::all_of(kept_.begin(), kept_.end(), fit)) return;
  std::erase_if(kept_, [&](uint32_t row) {
    if (fit(row)) return false;
    const Value& value = values(row)[slot];
    Buffer shown;
    rp::append_json(shown, value);
    const std::string reason = cat("'", fields_[slot].name, "' is ",
                                   characters(shown.view(), 0, 60), ", which is not a number");
    batch_.reject(text(row), line(row), reason).junk = false;
    return true;
  });
}

std::vector<Member>& Sieve::members(uint32_t row) {
  members_.clear();
  decoder_->members(batch_.rows[row], batch_.arena, members_);
  return members_;
}

FieldReport Sieve::field_report() const {
  FieldReport report = report_;
  for (const size_t slot : unseen_) {
    report.unseen[fields_[slot].name] = fields_[slot].need != Need::kMentioned;
  }
  if (report.unseen.empty()) report.seen.clear();
  return report;
}

}  // namespace rp
