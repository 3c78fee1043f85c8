#include "scan/text_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "format/line_based.h"
#include "format/reflow.h"
#include "io/reopening.h"
#include "io/transcode.h"

namespace rp {
namespace {

constexpr size_t kMagicSize = 4;
constexpr size_t kFirstRead = 8 * kKiB;  // All of a small file comes with one call.

void refuse_other_archives(std::string_view start, const std::string& name) {
  constexpr std::pair<std::string_view, std::string_view> kArchives[] = {
      {"BZh9", "bzip2"},
      {"\xd0\xcf\x11\xe0", "Excel or Word"},
      {"7z\xbc\xaf", "7-Zip"},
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

FilePtr open_piece(const Piece& piece) {
  try {
    return std::make_shared<File>(File::open(piece.path, O_RDONLY, piece.name));
  } catch (const Error&) {
    if (piece.expected && !stamp_of(piece.path)) throw InputChanged(printable(piece.name));
    throw;
  }
}

}  // namespace

StoredFile::StoredFile(const Piece& piece) : piece_(piece) {
  if (piece.path == "-") {
    file_ = std::make_shared<File>(File::standard(STDIN_FILENO, piece.name));
    return;
  }
  file_ = open_piece(piece);
  if (piece.expected) {
    size_ = piece.expected->size;
  } else if (const struct stat status = file_->status(); S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  }
  // A merge reads all its inputs at once, however many they are.
  if (seekable() && is_short_of_descriptors(*file_))
    file_ = std::make_shared<File>(-1, file_->name());
}

SourcePtr StoredFile::read(uint64_t begin, uint64_t end) const {
  if (file_->descriptor() < 0) {
    const uint64_t inode = stamp_of(piece_.path).value_or(Stamp()).inode;
    const auto open = [piece = piece_, inode](uint64_t from, uint64_t to) {
      const FilePtr file = open_piece(piece);
      if (piece.expected) return checked_source(file, from, to, *piece.expected);
      if (file->status().st_ino != inode) throw InputChanged(file->name());
      return range_source(file, from, to);
    };
    return reopening_source(open, begin, end, piece_.expected ? kSegmentSize : 64 * kKiB);
  }
  if (piece_.expected) return checked_source(file_, begin, end, *piece_.expected);
  return seekable() ? range_source(file_, begin, end, size_.value_or(kToEnd))
                    : stream_source(file_);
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

void TextFile::begin_with(SourcePtr source) {
  rest_ = std::move(source);
  head_.clear();
  if (rest_->read_into(head_, kFirstRead) > 0) rest_->fill(head_, kMagicSize);
}

SourcePtr TextFile::unread() {
  direct_ = false;
  return prefixed_source(std::move(head_), std::move(rest_));
}

void TextFile::start() {
  direct_ = stored_.seekable();
  begin_with(stored_.read());
  Compression compression = compression_of(head_.view());
  if (compression == Compression::kNone) compression = compression_named(piece_.path);
  if (compression != Compression::kNone) begin_with(decompress(unread(), compression, name()));
  refuse_other_archives(head_.view(), name());

  std::string encoding(marked_encoding(head_.view()));
  if (encoding.empty() && !head_.view().starts_with(kByteOrderMark)) {
    encoding = settings_.options.text("encoding");
  }
  if (!encoding.empty()) begin_with(transcode(unread(), encoding, name()));
  // Tables and XML have rules of their own for line ends.
  if (!format_.has_header || &format_ == &kFasta) reflow();
}

void TextFile::reflow() {
  const auto first_lines = [&] {
    for (bool more = true;; more = rest_->read_into(head_, head_.size() + kKiB) > 0) {
      const bool marked = head_.view().starts_with(kByteOrderMark);
      const std::string_view text = head_.view().substr(marked ? kByteOrderMark.size() : 0);
      if (!more || shows_its_lines(text)) return text;
    }
  };
  if (lines_end_in_cr(first_lines())) begin_with(with_line_feeds(unread()));
  if (&format_ != &kJsonLines) return;
  if (const std::string_view text = first_lines(); is_json_document(text, piece_.path)) {
    head_.erase_front(head_.size() - text.size());
    begin_with(as_json_lines(unread(), name()));
  }
}

void TextFile::read_header() {
  for (size_t wanted = 64 * kKiB; !layout_; wanted *= 2) {
    if (head_.size() > settings_.max_record) {
      throw Error(name(), ": no ", format_.name, " header in its first ",
                  describe_size(settings_.max_record), "; --max-record raises the limit");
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
