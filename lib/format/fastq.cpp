// FASTQ: '@' and a title, the sequence, '+', and as many quality characters as there are bases.
// Sequence and quality may be wrapped, and a quality line may start with '@' or '+'. So only
// counting from a known boundary tells where a record ends.
#include "format/formats.h"
#include "format/sequence.h"

namespace rp {
namespace {

// The lines of a record.
struct Extent {
  size_t plus = 0;
  size_t end = 0;
  const char* problem = nullptr;
  bool certain = true;  // More lines would not change it.
};

// Spaces at the end of a line are neither bases nor qualities.
std::string_view letters_of(std::string_view line) {
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

// A malformed record ends before the next line that could be a title, so it swallows no neighbour.
Extent malformed(const Lines& lines, size_t from, size_t limit, const char* problem) {
  while (from < limit && lines.first_byte(from) != '@') ++from;
  return {0, from, problem, from < lines.size()};
}

[[gnu::noinline]] Extent measure_any(const Lines& lines, size_t title) {
  if (lines.first_byte(title) != '@') {
    return malformed(lines, title, lines.size(), "a FASTQ record starts with '@'");
  }
  size_t plus = title + 1;
  size_t bases = 0;
  for (; plus < lines.size() && lines.first_byte(plus) != '+'; ++plus) {
    if (lines.first_byte(plus) == '@') break;
    bases += letters_of(lines[plus]).size();
  }
  if (plus == lines.size() || lines.first_byte(plus) != '+') {
    return malformed(lines, plus, plus, "the record ends before its '+' line");
  }
  size_t end = plus + 1;
  size_t qualities = 0;
  for (; qualities < bases && end < lines.size(); ++end) qualities += letters_of(lines[end]).size();
  if (qualities == bases) return {plus, end};
  Extent extent = malformed(lines, plus, end, "the quality and the sequence differ in length");
  extent.certain = qualities > bases;
  return extent;
}

[[gnu::always_inline]] inline Extent measure(const Lines& lines, size_t title) {
  const bool usual = title + 4 <= lines.size() && lines.first_byte(title) == '@' &&
                     lines.first_byte(title + 1) >= 'A' && lines.first_byte(title + 2) == '+' &&
                     letters_of(lines[title + 1]).size() == letters_of(lines[title + 3]).size();
  return usual ? Extent{title + 2, title + 4} : measure_any(lines, title);
}

bool is_blank(const Lines& lines, size_t line) {
  return lines.first_byte(line) <= ' ' && trim(lines[line]).empty();
}

// Takes the lines before one that starts with `stop`, joined.
std::string_view take_joined(std::string_view& text, char stop, Arena& arena) {
  const auto more = [&] { return !text.empty() && text[0] != stop; };
  const size_t most = text.size();
  const std::string_view first = more() ? letters_of(take_line(text)) : text.substr(0, 0);
  if (!more()) return first;
  char* const begin = arena.allocate(most);
  char* to = begin + first.copy(begin, most);
  while (more()) to += letters_of(take_line(text)).copy(to, most);
  return {begin, to};
}

class FastqDecoder final : public SequenceDecoder<FastqDecoder, 5> {
 public:
  using SequenceDecoder::SequenceDecoder;

  void decode(const Block& block, Batch& batch) override {
    repair_.start(block.text, mark_invisible(block.text, feeds_, invisible_));
    const Lines lines(block.text, feeds_);
    for (size_t title = 0; title < lines.size();) {
      if (is_blank(lines, title)) {
        ++title;
        continue;
      }
      const Extent extent = measure(lines, title);
      std::string_view record = lines.span(title, extent.end);
      if (extent.problem != nullptr) {
        batch.reject(record, title, extent.problem);
      } else if (check(lines, title, extent, batch)) {
        // With no bases, the last line is the empty one after '+'.
        if (extent.end == extent.plus + 1) {
          record = {record.begin(), block.text.begin() + lines.offset(extent.end)};
        }
        add(record, title, batch);
      }
      title = extent.end;
    }
    batch.lines = lines.size();
  }

  static std::string_view sequence(std::string_view body, Arena& arena) {
    return take_joined(body, '+', arena);
  }

  static int64_t length(std::string_view body) {
    int64_t length = 0;
    while (!body.starts_with('+')) length += std::ssize(letters_of(take_line(body)));
    return length;
  }

  static std::string_view quality(std::string_view body, Arena& arena) {
    for (bool past = false; !past;) past = take_line(body).starts_with('+');
    return take_joined(body, '\0', arena);
  }

 private:
  bool check(const Lines& lines, size_t title, const Extent& extent, Batch& batch) const {
    for (size_t line = title + 1; line < extent.end; ++line) {
      const std::string_view text = lines[line];
      if (line == extent.plus) {
        if (text.size() == 1 || trim(text).size() == 1) continue;
        if (trim(text.substr(1)) == trim(lines[title].substr(1))) continue;
        batch.reject(lines.span(title, extent.end), line, "the titles after '@' and '+' differ");
        return false;
      }
      const size_t visible = invisible_.next(lines.offset(line)) - lines.offset(line);
      if (visible == text.size() || visible == letters_of(text).size()) continue;
      batch.reject(lines.span(title, extent.end), line,
                   cat("the ", line < extent.plus ? "sequence" : "quality", " holds byte 0x",
                       to_hex(text.substr(visible, 1)), ", which is not a visible character"));
      return false;
    }
    return true;
  }

  Offsets feeds_;
  Marks invisible_;
};

class FastqLayout final : public Layout {
 public:
  size_t whole_records(std::string_view text) const override {
    thread_local Offsets feeds;
    find_bytes(text, "\n", feeds);
    const Lines lines(text, feeds);
    size_t whole = 0;
    for (size_t title = 0; title < lines.size();) {
      if (is_blank(lines, title)) {
        ++title;
        continue;
      }
      const Extent extent = measure(lines, title);
      if (!extent.certain) break;
      whole = title = extent.end;
    }
    return lines.offset(whole);
  }
  bool resynchronises() const override { return false; }
  std::unique_ptr<Decoder> decoder(const Request& request) const override {
    return std::make_unique<FastqDecoder>(request);
  }
};

LayoutPtr layout(const Options& /*options*/, std::string_view /*head*/, bool /*whole*/) {
  return std::make_shared<FastqLayout>();
}

}  // namespace

const Format kFastq = {.name = "fastq", .extensions = "fastq fq", .layout = layout};

}  // namespace rp
