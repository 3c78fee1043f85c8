// Plain lines, as the field `line`.
#include <variant>

#include "format/formats.h"
#include "format/line_based.h"

namespace rp {
namespace {

class LinesDecoder final : public Decoder {
 public:
  LinesDecoder(const Request& request, std::monostate /*settings*/)
      : slot_(request.fields.slot_of("line")) {}

  void decode(const Block& block, Batch& batch) override {
    repair_.start(block.text, find_bytes(block.text, "\n", feeds_));
    for_each_line(block.text, feeds_, batch, [&](std::string_view text, uint32_t line) {
      Value* row = batch.start_row();
      if (slot_) row[*slot_] = Value::string(repair_(text, batch.arena));
      batch.add_row(text, line);
    });
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    members.push_back({"line", Value::string(repair_(row.text, arena))});
  }

 private:
  std::optional<size_t> slot_;
  Offsets feeds_;
  TextRepair repair_;
};

LayoutPtr layout(const Options& /*options*/, std::string_view /*head*/, bool /*whole*/) {
  return std::make_shared<LineLayout<LinesDecoder, std::monostate>>(std::monostate());
}

}  // namespace

const Format kLines = {
    .name = "lines", .aliases = "txt new_line", .extensions = "txt", .layout = layout};

}  // namespace rp
