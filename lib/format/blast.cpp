// The output of ssw-align: blocks of `name: value` pairs, between tabs or on lines of their own,
// each ended by a blank line. The drawings that `ssw-align -c` adds belong to the block before.
#include "format/formats.h"
#include "format/line_based.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr std::string_view kDrawing = "Target:";
constexpr size_t kMostPairs = 256;

// Appends the pairs of a record. Returns the first piece that is none, if there is one.
std::string_view read_pairs(std::string_view record, std::vector<Member>& pairs) {
  std::optional<Value> score;
  bool has_score = false;
  for (std::string_view line; !trim(line = bare_line(take_line(record))).empty();) {
    while (!line.empty()) {
      const std::string_view pair = trim(line.substr(0, line.find('\t')));
      line.remove_prefix(std::min(line.find('\t'), line.size() - 1) + 1);
      if (pair.empty()) continue;
      const size_t colon = pair.find(':');
      if (colon == 0 || colon == std::string_view::npos) return pair;
      const std::string_view name = pair.substr(0, colon);
      const std::string_view text = trim(pair.substr(colon + 1));
      const auto same = [&](const Member& member) { return member.name == name; };
      if (pairs.size() == kMostPairs || std::any_of(pairs.begin(), pairs.end(), same)) return pair;
      pairs.push_back({name, name.ends_with("_name") ? Value::string(text) : typed_cell(text)});
      if (name == "optimal_alignment_score") score = pairs.back().value;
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
      while (line < lines.size() && trim(lines[line]).empty() == blank) ++line;
      return line;
    };
    for (size_t first = skip(0, true), next = first; first < lines.size(); first = next) {
      size_t end = 0;
      do {
        end = skip(next, false);
        next = skip(end, true);
      } while (next < lines.size() && lines[next].starts_with(kDrawing));
      add(lines.span(first, end), first, batch);
    }
    batch.lines = lines.size();
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    read_pairs(repair_(row.text, arena), members);
  }

 private:
  void add(std::string_view record, uint32_t line, Batch& batch) {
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
    for (const Member& pair : pairs_) {
      if (const auto slot = fields_.slot_of(pair.name)) row[*slot] = pair.value;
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
      if (kDrawing.starts_with(start) || is_space(start[0])) continue;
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
