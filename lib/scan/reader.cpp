#include "scan/reader.h"

#include "base/parallel.h"
#include "base/report.h"
#include "base/utf8.h"
#include "format/text_columns.h"

namespace rp {

Reader::Reader(const Options& options, Pieces pieces, std::string rejects_path, bool in_job)
    : settings_(options),
      pieces_(std::move(pieces)),
      ledger_(settings_, pieces_, std::move(rejects_path), in_job),
      opened_(pieces_.size()) {
  for (const auto& condition : settings_.where) parse_expression(condition, fields_);
  for (const auto& name : text_columns(options)) {
    if (!name.empty()) fields_.add(cat('`', name, '`'), Need::kMentioned);
  }
}

std::unique_ptr<BlockReader> Reader::open(size_t piece) {
  if (opened_[piece]) return std::move(opened_[piece]);
  return std::make_unique<BlockReader>(pieces_[piece], settings_);
}

std::unique_ptr<Sieve> Reader::make_sieve() { return std::make_unique<Sieve>(settings_, fields_); }

size_t Reader::scan(const Process& process, Sink* sink) {
  Dispatcher dispatcher(
      pieces_, [&](size_t piece) { return open(piece); },
      [&](const Outcome& outcome, std::string_view output) {
        ledger_.enter(outcome);
        if (!outcome.left_out.empty() && !layouts_.empty()) {
          report(printable(pieces_[outcome.piece].name), ": its ", outcome.left_out,
                 " are not records, and are not copied");
        }
        if (!output.empty()) sink->write(output);
      });
  std::vector<std::unique_ptr<Sieve>> sieves;
  const auto work = [&](size_t thread, uint64_t most_blocks) {
    dispatcher.work(
        *sieves[thread], [&](Sieve& sieve, Buffer& out) { process(thread, sieve, out); },
        most_blocks);
  };
  // A small input is read in less time than a thread takes to start: one block, and its end.
  sieves.push_back(make_sieve());
  work(0, 2);
  if (!dispatcher.finished()) {
    while (sieves.size() < settings_.threads) sieves.push_back(make_sieve());
    run_threads(sieves.size(), [&](size_t thread) { work(thread, UINT64_MAX); });
  }
  for (const auto& sieve : sieves) ledger_.enter(sieve->field_report());
  ledger_.close();
  return sieves.size();
}

const Format& Reader::output_format() const {
  if (settings_.parse) return kJsonLines;
  const Format& format = settings_.format_of(pieces_.empty() ? "" : pieces_[0].path);
  for (const Piece& piece : pieces_) {
    if (const Format& other = settings_.format_of(piece.path); &other != &format) {
      throw Error(printable(piece.name), ": is ", other.name, ", but ", printable(pieces_[0].name),
                  " is ", format.name, "; formats are not mixed unless they are parsed first");
    }
  }
  return format;
}

std::unique_ptr<Writer> Reader::make_writer(Sink& out) {
  const Format& format = output_format();
  if (format.writer == nullptr) return std::make_unique<Writer>(out);
  for (size_t piece = layouts_.size(); format.has_header && piece < pieces_.size(); ++piece) {
    if (pieces_[piece].path != "-" && stamp_of(pieces_[piece].path)) {
      layouts_.push_back(TextFile(pieces_[piece], settings_).layout());
    } else {
      opened_[piece] = open(piece);
      layouts_.push_back(opened_[piece]->file().layout());
    }
  }
  return format.writer(layouts_, out);
}

}  // namespace rp
