#include "ops/top.h"

namespace rp {

Ranking top_ranking(const Options& options, FieldSet& fields) {
  options.required("key");
  Ranking ranking{Key(options.all("by"), fields), Key(options.all("key"), fields),
                  options.count("number", 10, 1)};
  for (const KeyPart& part : ranking.order.parts()) {
    if (part.direction == Direction::kDescending && options.has("lowest")) {
      throw UsageError("the key '", part.name,
                       "' asks for the highest first, and --lowest for the lowest");
    }
  }
  ranking.group.for_grouping();
  if (!options.has("lowest")) ranking.order.highest_first();
  return ranking;
}

void top(Reader& reader, const Options& options, Sink& out) {
  Sorter sorter(reader, top_ranking(options, reader.fields()));
  const auto writer = reader.make_writer(out);
  write_records(*sorter.sort(*writer), *writer);
}

}  // namespace rp
