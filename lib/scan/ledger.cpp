#include "scan/ledger.h"

#include <algorithm>

#include "base/report.h"
#include "base/utf8.h"

namespace rp {

Ledger::Ledger(const Settings& settings, const Pieces& pieces, std::string rejects_path,
               bool in_job)
    : settings_(settings),
      pieces_(pieces),
      rejects_path_(std::move(rejects_path)),
      in_job_(in_job),
      accounts_(pieces.size()) {}

void Ledger::enter(const Outcome& outcome) {
  Account& account = accounts_[outcome.piece];
  account.start = outcome.piece_start;
  account.block_line = account.tally.lines + outcome.header_lines;
  for (const Reject& reject : outcome.rejects) {
    const bool expected = settings_.bad == BadPolicy::kByFormat && outcome.lenient && reject.junk;
    if (!reject.pardonable || !(expected || settings_.bad == BadPolicy::kSkip))
      refuse(outcome.piece, reject);
    set_aside(outcome.piece, reject);
  }
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  account.tally.lines = account.block_line + outcome.lines;
  account.tally.parsed += outcome.parsed;
  tally_.counts += outcome.counts;
}

void Ledger::count_as_filtered(uint64_t records) {
  tally_.counts.kept -= records;
  tally_.counts.filtered += records;
}

void Ledger::count_as_unmatched(uint64_t records) {
  tally_.counts.unmatched += records;
  if (records > 0 && !in_job_) report(describe_unmatched(tally_.counts));
}

uint64_t Ledger::lines_before(size_t piece) {
  Account& account = accounts_[piece];
  if (!account.lines_before) {
    const bool countable = account.start > 0 && stamp_of(pieces_[piece].path);
    account.lines_before =
        countable ? count_lines_before(pieces_[piece], settings_, account.start) : 0;
  }
  return *account.lines_before;
}

std::string Ledger::place(size_t piece, uint32_t line_in_block) {
  const Account& account = accounts_[piece];
  const std::string name = printable(pieces_[piece].name);
  const uint64_t line = account.block_line + line_in_block + 1;
  if (pieces_[piece].hollow && account.start > 0)
    return cat(name, ": line ", line, " after byte ", account.start);
  return cat(name, ':', lines_before(piece) + line);
}

void Ledger::refuse(size_t piece, const Reject& reject) {
  if (const Piece& input = pieces_[piece]; input.expected) {
    // A file that is being rewritten looks malformed; if so, this throws InputChanged instead.
    const Range range = input.range.value_or(Range{0, input.expected->size});
    StoredFile(input).read(range.offset, range.end())->skip();
  }
  throw Error(place(piece, reject.line), ": ", reject.reason);
}

void Ledger::set_aside(size_t piece, const Reject& reject) {
  PieceTally& tally = accounts_[piece].tally;
  const uint64_t line = accounts_[piece].block_line + reject.line + 1;
  if (tally.set_aside++ == 0) {
    tally.first_line = line;
    tally.first_reason = reject.reason;
  }
  if (rejects_path_.empty()) return;
  unwritten_.append(in_job_ ? cat("{\"piece\":", piece, ",\"line\":", line)
                            : cat("{\"file\":", json_string(pieces_[piece].name),
                                  ",\"line\":", lines_before(piece) + line));
  unwritten_.append(cat(",\"reason\":", json_string(reject.reason),
                        ",\"text\":", json_string(reject.text), "}\n"));
  if (unwritten_.size() >= BlockReader::kBlockSize) flush_rejects();
}

void Ledger::flush_rejects() {
  if (!rejects_) rejects_.emplace(rejects_path_);
  rejects_->write(unwritten_.view());
  unwritten_.clear();
}

void Ledger::close() {
  FileTallies files;
  bool whole_input = true;
  for (size_t piece = 0; piece < pieces_.size(); ++piece) {
    const PieceTally& tally = accounts_[piece].tally;
    whole_input = whole_input && !pieces_[piece].is_slice();
    if (tally.set_aside > 0 || pieces_[piece].is_slice()) tally_.pieces[piece] = tally;
    if (tally.set_aside > 0 && !in_job_) {
      files.emplace_back(pieces_[piece].name, tally).second.first_line += lines_before(piece);
    }
  }
  if (!rejects_path_.empty() && (!in_job_ || tally_.counts.set_aside > 0)) {
    flush_rejects();
    if (rejects_) rejects_->commit();
  }
  if (in_job_) return;
  for (const auto& warning : judge(tally_.fields, files, whole_input)) report(warning);
}

}  // namespace rp
