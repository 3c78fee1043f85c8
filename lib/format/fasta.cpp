// FASTA: a record is a line that starts with '>', and the lines up to the next such.
#include "format/formats.h"
#include "format/sequence.h"

namespace rp {
namespace {

bool is_comment(std::string_view line) { return line.starts_with(';') || line.starts_with('#'); }

// Whether a line is a title, which may be indented, or follow the byte order mark of a joined file.
bool is_title(std::string_view line) { return trim(bare_line(line)).starts_with('>'); }

// Calls visit(text) for each run of residues.
template <class Visit>
void for_each_run(std::string_view body, const Visit& visit) {
  while (!body.empty()) {
    std::string_view line = take_line(body);
    if (is_comment(line)) continue;
    const bool spaced =
        line.find(' ') != std::string_view::npos || line.find('\t') != std::string_view::npos;
    while (spaced && !line.empty()) {
      const size_t size = std::min(line.find_first_of(" \t"), line.size());
      visit(line.substr(0, size));
      line.remove_prefix(std::min(size + 1, line.size()));
    }
    visit(line);
  }
}

class FastaDecoder final : public SequenceDecoder<FastaDecoder, 4> {
 public:
  using SequenceDecoder::SequenceDecoder;

  void decode(const Block& block, Batch& batch) override {
    repair_.start(block.text, find_bytes(block.text, "\n", feeds_));
    const Lines lines(block.text, feeds_);
    for (size_t first = 0, next = 0; first < lines.size(); first = next) {
      // As a signed byte, the start of a byte order mark is below the letters too.
      for (++next; next < lines.size(); ++next) {
        if (static_cast<int8_t>(lines.first_byte(next)) <= '>' && is_title(lines[next])) break;
      }
      size_t end = next;
      while (end > first + 1 && trim(lines[end - 1]).empty()) --end;
      const std::string_view record = lines.span(first, end);
      if (!is_title(lines[first])) {
        batch.reject(record, first, "a FASTA record starts with '>'");
      } else if (lines[first].find('\r') != std::string_view::npos) {
        batch.reject(record, first, "holds several lines that end in CR alone");
      } else {
        add(record.substr(record.find('>')), first, batch);
      }
    }
    batch.lines = lines.size();
  }

  static std::string_view sequence(std::string_view body, Arena& arena) {
    char* const begin = arena.allocate(body.size());
    char* to = begin;
    for_each_run(body, [&](std::string_view run) { to = std::copy(run.begin(), run.end(), to); });
    return {begin, to};
  }

  static int64_t length(std::string_view body) {
    thread_local Offsets found;
    find_bytes(body, " \t;#", found);
    if (found.all().empty() && body.find('\r') == std::string_view::npos) {
      find_bytes(body, "\n", found);
      return std::ssize(body) - std::ssize(found.all());
    }
    int64_t length = 0;
    for_each_run(body, [&](std::string_view run) { length += std::ssize(run); });
    return length;
  }

 private:
  Offsets feeds_;
};

class FastaLayout final : public Layout {
 public:
  explicit FastaLayout(size_t preamble) : preamble_(preamble) {}

  size_t header_size() const override { return preamble_; }
  size_t whole_records(std::string_view text) const override {
    while (!text.empty()) {
      const auto* mark = static_cast<const char*>(memrchr(text.data(), '>', text.size()));
      if (mark == nullptr) break;
      text = {text.data(), mark};
      if (text.ends_with('\n')) return text.size();
    }
    return 0;
  }
  std::unique_ptr<Decoder> decoder(const Request& request) const override {
    return std::make_unique<FastaDecoder>(request);
  }

 private:
  size_t preamble_;
};

// Free text may come before the first record, but a file of nothing else is not FASTA.
LayoutPtr layout(const Options& /*options*/, std::string_view head, bool whole) {
  if (head.starts_with('@')) throw HeaderError(1, "starts with '@': this is FASTQ, not FASTA");
  uint64_t first_text = 0;
  std::string_view rest = head;
  for (uint64_t number = 1; !rest.empty(); ++number) {
    std::string_view after = rest;
    const std::string_view line = take_line(after);
    if (is_title(line)) break;
    rest = after;
    if (first_text == 0 && !is_comment(line) && !trim(line).empty()) first_text = number;
  }
  if (rest.empty() && !whole) return nullptr;
  if (rest.empty() && first_text != 0) throw HeaderError(first_text, "no line starts with '>'");
  return std::make_shared<FastaLayout>(head.size() - rest.size());
}

}  // namespace

const Format kFasta = {.name = "fasta",
                       .extensions = "fasta fa fna faa ffn frn fas fsa mpfa",
                       .has_header = true,
                       .layout = layout};

}  // namespace rp
