#include "ops/sort.h"

#include "ops/run_file.h"
#include "ops/series.h"
#include "ops/sorter.h"

namespace rp {
namespace {

Key key_of(Reader& reader, const Options& options) {
  options.required("key");
  return {options.all("key"), reader.fields()};
}

std::string signature_of(const Options& options, const Format& format) {
  return cat("ripplemake run 1 ", digest_of(options.all("key"), format.name).hex(), '\n');
}

// Spells the records of a run file as another writer does.
class RespelledRun final : public Run {
 public:
  RespelledRun(RunPtr run, LayoutPtr layout, const Writer& writer)
      : run_(std::move(run)), layout_(std::move(layout)), writer_(writer) {}
  bool next() override {
    if (!run_->next()) return false;
    record_.clear();
    writer_.append(*layout_, run_->payload.substr(0, run_->payload.size() - 1), record_);
    key = run_->key;
    payload = record_.view();
    return true;
  }

 private:
  RunPtr run_;
  LayoutPtr layout_;
  const Writer& writer_;
  Buffer record_;
};

// Writes records, or with --partial a run file, whose header is what the writer makes of no
// records.
class Destination {
 public:
  Destination(const Options& options, const Format& format, Sink& out)
      : signature_(options.has("partial") ? signature_of(options, format) : ""), out_(out) {}

  Sink& sink() { return signature_.empty() ? out_ : header_; }
  void write(Run& run, size_t key_suffix, Writer& writer, size_t threads) {
    if (signature_.empty()) return write_records(run, writer, threads);
    writer.finish();
    Buffer header;
    header_.read()->fill(header, header_.size());
    write_run_file(run, key_suffix, signature_, header.view(), out_);
  }

 private:
  std::string signature_;
  Sink& out_;
  Spool header_;
};

void merge_run_files(Reader& reader, const Options& options, Sink& out) {
  const Format& format = reader.settings().format_of("");
  std::deque<RunFile> files;
  std::vector<LayoutPtr> layouts;
  std::vector<Sample> samples;
  for (const Piece& piece : reader.pieces()) {
    const RunFile& file = files.emplace_back(piece, signature_of(options, format));
    if (format.has_header)
      layouts.push_back(format.layout(options, Buffer(file.header()).view(), true));
    std::ranges::move(file.samples(), std::back_inserter(samples));
  }
  const Part bin = Part::parse(options.text("bin", "1/1"));
  const std::vector<Sample> bins = quantiles(std::move(samples), bin.count);
  const auto lower = bin.index > 1 ? std::optional(bins[bin.index - 2].key) : std::nullopt;
  const auto upper = bin.index < bin.count ? std::optional(bins[bin.index - 1].key) : std::nullopt;

  Destination destination(options, format, out);
  const auto writer = format.writer != nullptr ? format.writer(layouts, destination.sink())
                                               : std::make_unique<Writer>(destination.sink());
  Runs runs;
  for (size_t i = 0; i < files.size(); ++i) {
    runs.push_back(files[i].read(lower, upper));
    if (format.has_header)
      runs[i] = std::make_unique<RespelledRun>(std::move(runs[i]), layouts[i], *writer);
  }
  MergedRun all(std::move(runs));
  destination.write(all, 0, *writer, reader.settings().threads);
}

// One input of merge_sorted().
class SortedInput final : public Run {
 public:
  SortedInput(Reader& reader, size_t piece, const Key& key, const Writer& writer)
      : reader_(reader),
        piece_(piece),
        key_(key),
        writer_(writer),
        blocks_(reader.open(piece)),
        sieve_(reader.make_sieve()) {}

  bool next() override {
    while (next_row_ == sieve_->kept().size()) {
      if (!blocks_) {
        reader_.ledger().enter(sieve_->field_report());
        return false;
      }
      if (!sieve_->read(*blocks_, reader_.pieces()[piece_], piece_, 32 * kKiB)) blocks_.reset();
      reader_.ledger().enter(sieve_->sift());
      next_row_ = 0;
    }
    const uint32_t row = sieve_->kept()[next_row_++];
    std::swap(encoded_, previous_);
    encoded_.clear();
    key_.encode(sieve_->values(row), sieve_->arena(), encoded_);
    if (encoded_.view() < previous_.view()) {
      throw Error(reader_.ledger().place(piece_, sieve_->line(row)),
                  ": this record is out of order; sort the file with rp-sort");
    }
    record_.clear();
    reader_.append_record(writer_, *sieve_, row, record_);
    key = encoded_.view();
    payload = record_.view();
    return true;
  }

 private:
  Reader& reader_;
  size_t piece_;
  const Key& key_;
  const Writer& writer_;
  std::unique_ptr<BlockReader> blocks_;
  std::unique_ptr<Sieve> sieve_;
  size_t next_row_ = 0;
  Buffer encoded_;
  Buffer previous_;
  Buffer record_;
};

}  // namespace

void sort_records(Reader& reader, const Options& options, Sink& out) {
  Sorter sorter(reader, {.order = key_of(reader, options)});
  if (options.has("merge")) return merge_run_files(reader, options, out);
  if (options.has("bin")) throw UsageError("--bin goes with --merge");
  Destination destination(options, reader.output_format(), out);
  const auto writer = reader.make_writer(destination.sink());
  destination.write(*sorter.sort(*writer), kPositionSize, *writer, reader.settings().threads);
}

std::vector<Written> sort_into_bins(Reader& reader, const Options& options) {
  const Key key = key_of(reader, options);
  const Strings uppers = read_pivots(options.required("pivots"), key);
  Series bins(reader, options, uppers.size() + 1);
  Spool unused;
  const auto speller = reader.make_writer(unused);
  Sorter sorter(reader, {.order = key});
  for (const RunPtr run = sorter.sort(*speller); run->next();) {
    const std::string_view own = run->key.substr(0, run->key.size() - kPositionSize);
    while (bins.files_started() == 0 ||
           (bins.files_started() <= uppers.size() && own > uppers[bins.files_started() - 1])) {
      bins.next_file();
    }
    bins.records().append(run->payload);
  }
  return bins.finish();
}

void merge_sorted(Reader& reader, const Options& options, Sink& out) {
  const Key key = key_of(reader, options);
  const auto writer = reader.make_writer(out);
  Runs inputs;
  for (size_t piece = 0; piece < reader.pieces().size(); ++piece) {
    inputs.push_back(std::make_unique<SortedInput>(reader, piece, key, *writer));
  }
  MergedRun all(std::move(inputs));
  write_records(all, *writer, reader.settings().threads);
  reader.ledger().close();
}

}  // namespace rp
