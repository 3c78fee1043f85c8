#include "ops/match.h"

#include "ops/collate.h"
#include "record/json.h"
#include "record/order.h"

namespace rp {
namespace {

// Takes the lines of a collation: a key, a score, and how many values the score is of.
class Winner final : public Sink {
 public:
  void write(std::string_view lines) override {
    std::vector<Member> members;
    for (size_t end = 0; !lines.empty();
         lines.remove_prefix(end + 1), members.clear(), arena_.clear()) {
      end = lines.find('\n');
      json_members(json_value(lines.substr(0, end), arena_), arena_, members);
      score_.clear();
      encode_value(score_, members[1].value, Direction::kHighestFirst);
      if (members[2].value.digits == 0 || (!best_score_.empty() && score_.view() >= best_score_))
        continue;
      best_score_ = score_.view();
      line.clear();
      append_json_object(line, {{"key", members[0].value}, {"score", members[1].value}});
      line.append('\n');
    }
  }

  Buffer line;

 private:
  Arena arena_;
  Buffer score_;
  std::string best_score_;
};

}  // namespace

Options as_collation(const Options& options) {
  const std::string find = options.choice("find", {"sum", "count", "max", "mean"}, "sum");
  std::string field = find == "count" && !options.has("key") ? "" : options.required("key");
  std::erase(field, '`');
  if (!field.empty()) field = cat(",`", field, '`');
  const std::string by = options.text("by", kFileField);
  if (split_field_list(by).size() != 1) throw UsageError("--by takes one field");
  Options collation{{"key", by},
                    {"aggregate", cat("(score)=", find == "mean" ? "avg" : find, field)},
                    {"aggregate", cat("(values)=count", field)}};
  for (const std::string_view name : {"partial", "merge"}) {
    if (options.has(name)) collation.add(name);
  }
  return collation;
}

void match(Reader& reader, const Options& options, Sink& out) {
  if (options.has("partial")) return collate(reader, as_collation(options), out);
  Winner winner;
  collate(reader, as_collation(options), winner);
  out.write(winner.line.view());
}

}  // namespace rp
