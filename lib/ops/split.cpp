#include "ops/split.h"

#include "base/binary.h"
#include "ops/series.h"

namespace rp {
namespace {

// Takes counted records, and deals them into files.
class Dealer final : public Sink {
 public:
  Dealer(Series& files, uint64_t chunk_size, uint64_t parts)
      : files_(files), chunk_size_(chunk_size), parts_(parts) {}

  void write(std::string_view counted) override {
    for (BinaryReader records(counted); !records.done();) {
      const std::string_view record = records.bytes(load<uint32_t>(records.bytes(4).data()));
      const uint64_t started = files_.files_started();
      // Equal parts are measured from the start, so that the last does not get all the slack.
      const bool full = parts_ == 0 ? size_ + record.size() > chunk_size_
                                    : size_ >= started * chunk_size_ && started < parts_;
      if (full || started == 0) files_.next_file();
      if (full && parts_ == 0) size_ = 0;
      files_.records().append(record);
      size_ += record.size();
    }
  }

 private:
  Series& files_;
  uint64_t chunk_size_;
  uint64_t parts_;
  uint64_t size_ = 0;
};

uint64_t parts_of(const Options& options) {
  if (options.has("parts") && options.has("chunk-size")) {
    throw UsageError("give --chunk-size or --parts, not both");
  }
  return options.count("parts", 0, 1);
}

}  // namespace

void print_ranges(Reader& reader, const Options& options, Sink& out) {
  const uint64_t parts = parts_of(options);
  const uint64_t chunk_size = options.size("chunk-size", kDefaultChunkSize);
  for (const std::string_view option : {"where", "parse", "range", "part"}) {
    if (options.has(option)) throw UsageError("--", option, " needs --dir: a range is plain bytes");
  }
  Gatherer lines(out);
  for (const Piece& piece : reader.pieces()) {
    if (&reader.settings().format_of(piece.path) == &kRaw) {
      append_piece(lines.buffer(),
                   {piece.path, piece.path, Range{0, StoredFile(piece).read()->skip()}});
      continue;
    }
    TextFile file(piece, reader.settings());
    for (const Range& range : parts > 0 ? cut_into_parts(file, reader.settings(), parts)
                                        : cut_by_size(file, reader.settings(), chunk_size)) {
      if (range.length > 0) append_piece(lines.buffer(), {piece.path, piece.path, range});
    }
  }
  lines.flush();
}

std::vector<Written> write_chunks(Reader& reader, const Options& options) {
  const uint64_t parts = parts_of(options);
  uint64_t chunk_size = options.size("chunk-size", kDefaultChunkSize);
  if (parts > 0) {
    uint64_t total = 0;
    for (const Piece& piece : reader.pieces()) total += TextFile(piece, reader.settings()).size();
    chunk_size = (total + parts - 1) / parts;
  }
  Series files(reader, options, options.has("names") ? parts : 0);
  Spool unused;
  const auto speller = reader.make_writer(unused);
  Dealer chunks(files, chunk_size, parts);
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& counted) {
        for (const uint32_t row : sieve.kept()) {
          const size_t start = counted.size();
          counted.append("size");
          reader.append_record(*speller, sieve, row, counted);
          store<uint32_t>(counted.data() + start, counted.size() - start - sizeof(uint32_t));
        }
      },
      &chunks);
  return files.finish();
}

}  // namespace rp
