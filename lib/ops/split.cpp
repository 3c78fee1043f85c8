#include "ops/split.h"

#include "base/binary.h"
#include "base/utf8.h"
#include "io/spool.h"

namespace rp {
namespace {

// Takes counted records, and deals them into files.
class ChunkFiles final : public Sink {
 public:
  ChunkFiles(Reader& reader, std::string directory, uint64_t chunk_size, uint64_t most, Sink& list)
      : reader_(reader),
        directory_(std::move(directory)),
        chunk_size_(chunk_size),
        most_(most),
        list_(list) {}

  void write(std::string_view counted) override {
    for (BinaryReader records(counted); !records.done();) {
      const std::string_view record = records.bytes(load<uint32_t>(records.bytes(4).data()));
      // Equal parts are measured from the start, so that the last does not get all the slack.
      const bool full = most_ == 0 ? size_ + record.size() > chunk_size_
                                   : total_ >= count_ * chunk_size_ && count_ < most_;
      if (full) finish();
      if (!chunk_) chunk_.emplace(reader_, next_path());
      chunk_->records.buffer().append(record);
      size_ += record.size();
      total_ += record.size();
    }
  }

  void finish() {
    if (!chunk_) return;
    chunk_->records.flush();
    chunk_->writer->finish();
    const Written written = chunk_->file.commit();
    Buffer line;
    append_piece(line, {written.path, written.path, Range{0, written.stamp.size}});
    list_.write(line.view());
    chunk_.reset();
    size_ = 0;
  }

 private:
  struct Chunk {
    Chunk(Reader& reader, const std::string& path)
        : file(path), writer(reader.make_writer(file)), records(*writer) {}
    Output file;
    std::unique_ptr<Writer> writer;
    Gatherer records;
  };

  // Six digits keep the files in order for a shell's glob.
  std::string next_path() {
    std::string number = cat(++count_);
    number.insert(0, 6 - std::min<size_t>(6, number.size()), '0');
    return join_path(directory_, cat(number, '.', extension_of(reader_.output_format())));
  }

  Reader& reader_;
  std::string directory_;
  uint64_t chunk_size_;
  uint64_t most_;
  Sink& list_;
  std::optional<Chunk> chunk_;
  uint64_t count_ = 0;
  uint64_t size_ = 0;
  uint64_t total_ = 0;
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
    TextFile file(piece, reader.settings());
    for (const Range& range : parts > 0 ? cut_into_parts(file, reader.settings(), parts)
                                        : cut_by_size(file, reader.settings(), chunk_size)) {
      if (range.length > 0) append_piece(lines.buffer(), {piece.path, piece.path, range});
    }
  }
  lines.flush();
}

void write_chunks(Reader& reader, const Options& options, Sink& out) {
  const std::string directory = options.required("dir");
  const uint64_t parts = parts_of(options);
  uint64_t chunk_size = options.size("chunk-size", kDefaultChunkSize);
  if (parts > 0) {
    uint64_t total = 0;
    for (const Piece& piece : reader.pieces()) total += TextFile(piece, reader.settings()).size();
    chunk_size = (total + parts - 1) / parts;
  }
  for (const auto& name : list_directory(directory)) {
    if (name.find_first_not_of("0123456789") >= 6 && name.find('.') != std::string::npos) {
      throw Error(printable(directory), ": already holds chunks, such as ", printable(name),
                  ", which would mix with the new ones");
    }
  }
  make_directories(directory);
  Spool unused;
  const auto speller = reader.make_writer(unused);
  ChunkFiles chunks(reader, directory, chunk_size, parts, out);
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
  chunks.finish();
}

}  // namespace rp
