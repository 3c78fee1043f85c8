#include "ops/apply_chunk.h"

#include <fcntl.h>

#include "format/formats.h"
#include "io/spool.h"
#include "ops/copy.h"

namespace rp {
namespace {

class FileSink final : public Sink {
 public:
  explicit FileSink(const std::string& path)
      : file(File::open(path, O_WRONLY | O_CREAT | O_EXCL)) {}
  void write(std::string_view bytes) override {
    file.write(bytes);
    blank = blank && trim(bytes).empty();
  }

  File file;
  bool blank = true;
};

}  // namespace

bool write_chunk(Reader& reader, const std::string& path) {
  const Settings& settings = reader.settings();
  const Format& format = reader.output_format();
  const Piece& piece = reader.pieces().front();
  FileSink chunk(path);
  if (format.has_header || settings.parse || !settings.where.empty() ||
      reader.pieces().size() > 1) {
    copy_records(reader, chunk);
    chunk.file.close();
    return reader.ledger().tally().counts.kept > 0;
  }
  if (piece.is_slice() || settings.options.has("encoding")) {
    BlockReader blocks(piece, settings);
    for (Buffer text; !blocks.done();) chunk.write(blocks.next(text).text);
  } else {  // The program may know more about the file than its name tells, so it gets every byte.
    const StoredFile file(piece);
    const Compression compression =
        &format == &kRaw ? Compression::kNone : compression_named(piece.path);
    copy_all(*decompress(file.read(), compression, file.name()), chunk);
  }
  const bool empty = &format == &kRaw ? chunk.file.status().st_size == 0 : chunk.blank;
  chunk.file.close();
  return !empty;
}

std::string chunk_name(Reader& reader) {
  const Format& format = reader.output_format();
  const Options& options = reader.settings().options;
  const std::string& path = reader.pieces().front().path;
  const std::string_view name =
      base_name(&format == &kRaw ? path : without_compression_extension(path));
  const size_t dot = name.rfind('.');
  const bool named =
      options.has("parse") || (options.has("format") && &format != &kRaw && &format != &kLines);
  return cat("input", dot == std::string_view::npos || named || format.has_header
                          ? cat('.', extension_of(format))
                          : name.substr(dot));
}

}  // namespace rp
