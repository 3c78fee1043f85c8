// Lines whose fields are the named groups of --regex.
#include "format/formats.h"
#include "format/line_based.h"
#include "record/number.h"
#include "record/regex.h"

namespace rp {
namespace {

class RegexDecoder final : public Decoder {
 public:
  RegexDecoder(const Request& request, const std::string& pattern)
      : regex_(pattern), groups_(regex_.named_groups()) {
    for (const auto& group : groups_) {
      if (const auto slot = request.fields.slot_of(group.name))
        wanted_.emplace_back(group.number, *slot);
    }
  }

  void decode(const Block& block, Batch& batch) override {
    repair_.start(block.text, find_bytes(block.text, "\n", feeds_));
    for_each_line(block.text, feeds_, batch, [&](std::string_view text, uint32_t line) {
      if (!regex_.search(repair_(text, batch.arena))) {
        batch.reject(text, line, "does not match the regex");
        return;
      }
      Value* row = batch.start_row();
      for (const auto& [group, slot] : wanted_) {
        if (row[slot].is_absent()) row[slot] = cell(group);  // (?J) lets groups share a name.
      }
      batch.add_row(text, line);
    });
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    regex_.search(repair_(row.text, arena));
    for (const auto& [name, number] : groups_) {
      const auto same = std::find_if(members.begin(), members.end(),
                                     [&name = name](const Member& m) { return m.name == name; });
      Member& member = same != members.end() ? *same : members.emplace_back(Member{name, {}});
      if (member.value.is_absent()) member.value = cell(number);
    }
  }

 private:
  Value cell(size_t group) const { return typed_cell(regex_.group(group).value_or("")); }

  Regex regex_;
  std::vector<Regex::NamedGroup> groups_;
  std::vector<std::pair<size_t, size_t>> wanted_;  // A group's number, and its slot.
  Offsets feeds_;
  TextRepair repair_;
};

LayoutPtr layout(const Options& options, std::string_view /*head*/, bool /*whole*/) {
  const std::string pattern = options.text("regex");
  if (Regex(pattern).named_groups().empty()) {
    throw UsageError("the regex has no named group, such as (?<status>[0-9]+), to make a field of");
  }
  return std::make_shared<LineLayout<RegexDecoder, std::string>>(pattern);
}

}  // namespace

const Format kRegexLines = {.name = "regex", .lenient = true, .layout = layout};

}  // namespace rp
