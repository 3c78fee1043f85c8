// The text of an input, from any offset: decompressed, in UTF-8, and with its header understood.
#pragma once

#include "scan/piece.h"
#include "scan/settings.h"

namespace rp {

// The bytes of a piece's file as they are stored, checked if the piece says what to expect.
class StoredFile {
 public:
  explicit StoredFile(const Piece& piece);
  bool seekable() const { return size_.has_value(); }
  std::optional<uint64_t> size() const { return size_; }
  // A pipe can be read once, from its start.
  SourcePtr read(uint64_t begin = 0, uint64_t end = kToEnd) const;
  const std::string& name() const { return file_->name(); }

 private:
  const Piece& piece_;
  FilePtr file_;
  std::optional<uint64_t> size_;
};

class TextFile {
 public:
  // Both arguments must outlive it.
  TextFile(const Piece& piece, const Settings& settings);

  const std::string& name() const { return stored_.name(); }
  const Format& format() const { return format_; }
  const LayoutPtr& layout() const { return layout_; }
  // Where the first record starts, and how many lines come before it.
  uint64_t body_offset() const { return body_offset_; }
  uint64_t header_lines() const { return header_lines_; }
  // How much of the file was looked at to learn all that.
  uint64_t head_size() const { return head_size_; }

  // Whether the text is the file's own bytes, so that reading can start anywhere at no cost.
  bool direct() const { return direct_; }
  bool rereadable() const { return stored_.seekable(); }
  // Of the text. This reads a compressed file through, and is a UsageError for a pipe.
  uint64_t size();
  SourcePtr read(uint64_t begin, uint64_t end);

 private:
  void begin_with(SourcePtr source);
  // All of the text so far, to be converted.
  SourcePtr unread();
  void start();
  void reflow();
  void read_header();

  const Piece& piece_;
  const Settings& settings_;
  StoredFile stored_;
  const Format& format_;
  LayoutPtr layout_;
  Buffer head_;     // The start of the text, ...
  SourcePtr rest_;  // ... and what follows. Null once read() has given them away.
  bool direct_ = false;
  uint64_t body_offset_ = 0;
  uint64_t header_lines_ = 0;
  uint64_t head_size_ = 0;
};

}  // namespace rp
