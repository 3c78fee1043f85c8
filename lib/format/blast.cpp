// The output of ssw-align: blocks of `name: value` pairs, between tabs or on lines of their own,
// each ended by a blank line. The drawings that `ssw-align -c` adds belong to the block before.
#include "format/formats.h"
#include "format/line_based.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr std::string_view kDrawing = "Target:";
constexpr size_t kMostPairs = 256;

// Like trim(), but inlined: this is the inner loop.
std::string_view between_spaces(const char* begin, const char* end) {
  while (begin < end && is_space(*begin)) ++begin;
  while (begin < end && is_space(end[-1])) --end;
  return {begin, end};
}

bool is_blank(std::string_view line) {
  line = bare_line(line);
  return between_spaces(line.begin(), line.end()).empty();
}

// Appends the pairs of a record. Returns the first piece that is none, if there is one.
std::string_view read_pairs(std::string_view record, std::vector<Member>& pairs) {
  std::optional<Value> score;
  bool has_score = false;
  for (std::string_view line; !is_blank(line = take_line(record));) {
    for (line = bare_line(line); !line.empty();) {
      const size_t size = std::min(line.find('\t'), line.size());
      const std::string_view pair = between_spaces(line.begin(), line.begin() + size);
      line.remove_prefix(std::min(size + 1, line.size()));
      if (pair.empty()) continue;
      const size_t colon = pair.find(':');
      if (colon == 0 || colon == std::string_view::npos) return pair;
      const std::string_view name = pair.substr(0, colon);
      const std::string_view text = between_spaces(name.end() + 1, pair.end());
      const auto same = [&](const Member& member) { return member.name == name; };
      if (pairs.size() == kMostPairs || std::any_of(pairs.begin(), pairs.end(), same)) return pair;
      Member& member = pairs.emplace_back();
      member.name = name;
      member.value = name.ends_with("_name") ? Value::string(text) : typed_cell(text);
      if (name == "optimal_alignment_score") score = member.value;
      has_score = has_score || name == "score";
    }
  }
  if (score && !has_score) pairs.push_back({"score", *score});
  return {};
}

class BlastDecoder final : public Decoder {
 public:
  explicit BlastDecoder(const Request& request) : fields_(request.fields) {}

  void decode(const Block& block, Batch& batch) override {
    repair_.start(block.text, find_bytes(block.text, "\n", feeds_));
    const Lines lines(block.text, feeds_);
    const auto skip = [&](size_t line, bool blank) {
      while (line < lines.size() && is_blank(lines[line]) == blank) ++line;
      return line;
    };
    for (size_t first = skip(0, true), next = first; first < lines.size(); first = next) {
      size_t end = 0;
      do {
        end = skip(next, false);
        next = skip(end, true);
      } while (next < lines.size() && bare_line(lines[next]).starts_with(kDrawing));
      add(lines.span(first, end), first, batch);
    }
    batch.lines = lines.size();
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    read_pairs(repair_(row.text, arena), members);
  }

 private:
  void add(std::string_view record, uint32_t line, Batch& batch) {
    if (bare_line(record).starts_with(kDrawing)) {
      batch.reject(record, line, "a drawing stands before the first block");
      return;
    }
    pairs_.clear();
    const std::string_view odd = read_pairs(repair_(record, batch.arena), pairs_);
    if (!odd.empty()) {
      batch.reject(
          record, line,
          cat("'", printable(characters(odd, 0, 60)), "' is no new 'name: value' pair",
              pairs_.size() == kMostPairs ? cat("; a block has at most ", kMostPairs) : ""));
      return;
    }
    Value* row = batch.start_row();
    for (const Field& field : fields_) {
      const auto named = [&](const Member& pair) { return pair.name == field.name; };
      const auto pair = std::find_if(pairs_.begin(), pairs_.end(), named);
      *row++ = pair == pairs_.end() ? Value() : pair->value;
    }
    batch.add_row(record, line);
  }

  const FieldSet& fields_;
  std::vector<Member> pairs_;
  Offsets feeds_;
  TextRepair repair_;
};

class BlastLayout final : public Layout {
 public:
  // The last line that follows a blank one and starts a block.
  size_t whole_records(std::string_view text) const override {
    for (size_t at = text.size(); at > 0; --at) {
      if (text[at - 1] != '\n') continue;
      const std::string_view start = text.substr(at, kDrawing.size());
      if (kDrawing.starts_with(start) || is_space(start[0]) || start[0] == kByteOrderMark[0])
        continue;
      const size_t before = text.substr(0, at - 1).find_last_not_of(" \t\r");
      if (before != std::string_view::npos && text[before] == '\n') return at;
    }
    return 0;
  }
  std::unique_ptr<Decoder> decoder(const Request& request) const override {
    return std::make_unique<BlastDecoder>(request);
  }
};

class BlastWriter final : public Writer {
 public:
  using Writer::Writer;
  void append(const Layout& layout, std::string_view record, Buffer& out) const override {
    Writer::append(layout, record, out);
    out.append('\n');
  }
};

LayoutPtr layout(const Options& /*options*/, std::string_view /*head*/, bool /*whole*/) {
  return std::make_shared<BlastLayout>();
}

std::unique_ptr<Writer> writer(const std::vector<LayoutPtr>& /*layouts*/, Sink& out) {
  return std::make_unique<BlastWriter>(out);
}

}  // namespace

const Format kBlast = {.name = "blast", .extensions = "blast", .layout = layout, .writer = writer};

}  // namespace rp
