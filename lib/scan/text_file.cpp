#include "scan/text_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "format/line_based.h"
#include "io/transcode.h"

namespace rp {
namespace {

constexpr size_t kMagicSize = 4;

void refuse_other_archives(std::string_view start, const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> kArchives[] = {
      {"BZh9", "bzip2"},
      {"\xfd"
       "7zX",
       "xz"},
      {"PK\x03\x04", "zip or Excel"},
      {"\x04\x22\x4d\x18", "lz4"}};
  for (const auto& [magic, kind] : kArchives) {
    if (start.starts_with(magic)) {
      throw Error(name, ": is in ", kind, " format; only plain text, gzip and zstd are read");
    }
  }
}

}  // namespace

StoredFile::StoredFile(const Piece& piece) : piece_(piece) {
  if (piece.path == "-") {
    file_ = std::make_shared<File>(File::standard(STDIN_FILENO, piece.name));
    return;
  }
  try {
    file_ = std::make_shared<File>(File::open(piece.path, O_RDONLY, piece.name));
  } catch (const Error&) {
    if (piece.expected && !stamp_of(piece.path)) throw InputChanged(printable(piece.name));
    throw;
  }
  if (piece.expected) {
    size_ = piece.expected->size;
  } else if (const struct stat status = file_->status(); S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  }
}

SourcePtr StoredFile::read(uint64_t begin, uint64_t end) const {
  if (piece_.expected) return checked_source(file_, begin, end, *piece_.expected);
  return seekable() ? range_source(file_, begin, end) : stream_source(file_);
}

TextFile::TextFile(const Piece& piece, const Settings& settings)
    : piece_(piece), settings_(settings), stored_(piece), format_(settings.format_of(piece.path)) {
  if (&format_ == &kRaw)
    throw Error(name(), ": is raw, and has no records; only a program can read it");
  start();
  if (head_.view().starts_with(kByteOrderMark)) body_offset_ = kByteOrderMark.size();
  if (format_.has_header) {
    read_header();
  } else {
    layout_ = settings.shared_layout(format_);
  }
  head_size_ = head_.size();
}

void TextFile::start() {
  const auto begin_with = [&](SourcePtr source) {
    rest_ = std::move(source);
    head_.clear();
    rest_->fill(head_, kMagicSize);
  };
  const auto unread = [&] {
    direct_ = false;
    return prefixed_source(std::move(head_), std::move(rest_));
  };
  direct_ = stored_.seekable();
  begin_with(stored_.read());
  Compression compression = compression_of(head_.view());
  if (compression == Compression::kNone) compression = compression_named(piece_.path);
  if (compression != Compression::kNone) begin_with(decompress(unread(), compression, name()));
  refuse_other_archives(head_.view(), name());

  std::string encoding = settings_.options.text("encoding");
  if (head_.view().starts_with("\xff\xfe") || head_.view().starts_with("\xfe\xff"))
    encoding = "UTF-16";
  if (!encoding.empty() && !head_.view().starts_with(kByteOrderMark)) {
    begin_with(transcode(unread(), encoding, name()));
  }
}

void TextFile::read_header() {
  for (size_t wanted = 64 * kKiB; !layout_; wanted *= 2) {
    if (head_.size() > settings_.max_record) {
      throw Error(name(), ": no ", format_.name, " header in its first ",
                  describe_size(head_.size()));
    }
    const bool whole = !rest_->fill(head_, wanted + body_offset_);
    try {
      layout_ = format_.layout(settings_.options, head_.view().substr(body_offset_), whole);
    } catch (const HeaderError& error) {
      throw Error(name(), ':', error.what());
    }
  }
  body_offset_ += layout_->header_size();
  header_lines_ = std::count(head_.data(), head_.data() + body_offset_, layout_->line_end());
}

uint64_t TextFile::size() {
  if (!rereadable()) throw UsageError(name(), ": a pipe cannot be cut into equal parts");
  return direct_ ? stored_.size().value_or(0) : read(0, kToEnd)->skip();
}

SourcePtr TextFile::read(uint64_t begin, uint64_t end) {
  if (direct_ && (!rest_ || begin > head_.size() || end != kToEnd)) {
    // What was learned from the head counts only once its segment has been checked.
    if (rest_ && piece_.expected) rest_->skip(-head_.size() % kSegmentSize);
    rest_.reset();
    return stored_.read(begin, end);
  }
  if (!rest_ && !rereadable()) throw UsageError(name(), ": a pipe cannot be read twice");
  if (!rest_) start();
  const size_t skipped = std::min<uint64_t>(begin, head_.size());
  head_.erase_front(skipped);
  SourcePtr text = prefixed_source(std::move(head_), std::move(rest_));
  if (begin == skipped && end == kToEnd) return text;
  return window_source(std::move(text), begin - skipped, end - skipped);
}

}  // namespace rp
