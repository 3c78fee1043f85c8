// What the formats that are made of lines share.
#pragma once

#include "base/marks.h"
#include "base/utf8.h"
#include "format/format.h"

namespace rp {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Makes a DecoderType(request, settings) for each thread.
template <class DecoderType, class Settings>
class LineLayout final : public Layout {
 public:
  explicit LineLayout(Settings settings) : settings_(std::move(settings)) {}

  size_t whole_records(std::string_view text) const override {
    const void* feed = text.empty() ? nullptr : memrchr(text.data(), '\n', text.size());
    return feed == nullptr ? 0 : static_cast<const char*>(feed) - text.data() + 1;
  }
  std::unique_ptr<Decoder> decoder(const Request& request) const override {
    return std::make_unique<DecoderType>(request, settings_);
  }

 private:
  Settings settings_;
};

// Writing CRLF in text mode on Windows gives two CRs.
inline std::string_view without_cr(std::string_view line) {
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// A line without its CR, and without the byte order mark that `cat` leaves inside a stream.
inline std::string_view bare_line(std::string_view line) {
  line = without_cr(line);
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

// Calls visit(text, line) for each line that is not blank, and sets the batch's line count.
template <class Visit>
void for_each_line(std::string_view text, const Offsets& line_feeds, Batch& batch,
                   const Visit& visit) {
  const char* start = text.data();
  uint32_t number = 0;
  for (const uint32_t feed : line_feeds.all()) {
    const std::string_view line = bare_line({start, text.data() + feed});
    if (!line.empty() && (line[0] > ' ' || !trim(line).empty())) visit(line, number);
    start = text.data() + feed + 1;
    ++number;
  }
  batch.lines = number;
}

// The lines of a text that end with a line feed, by number.
class Lines {
 public:
  Lines(std::string_view text, const Offsets& line_feeds)
      : text_(text.data()), feeds_(line_feeds.all()) {}

  size_t size() const { return feeds_.size(); }
  // Also for the line after the last.
  size_t offset(size_t line) const { return line == 0 ? 0 : feeds_[line - 1] + 1; }
  char first_byte(size_t line) const { return text_[offset(line)]; }
  // Without its line end.
  std::string_view operator[](size_t line) const {
    return without_cr({text_ + offset(line), text_ + feeds_[line]});
  }
  // From `first` up to `end`, without the last line end.
  std::string_view span(size_t first, size_t end) const {
    return {text_ + offset(first), (*this)[end - 1].end()};
  }

 private:
  const char* text_;
  std::span<const uint32_t> feeds_;
};

// Takes the first line off `text`, and returns it without its line end.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return without_cr(line);
}

// Makes text from a block fit for a Value.
class TextRepair {
 public:
  void start(std::string_view block, TextTraits traits) {
    needed_ = !traits.ascii && !is_utf8(block);
  }
  bool needed() const { return needed_; }
  std::string_view operator()(std::string_view text, Arena& arena) const {
    return needed_ && !is_utf8(text) ? arena.copy(repair_utf8(text)) : text;
  }

 private:
  bool needed_ = false;
};

}  // namespace rp
