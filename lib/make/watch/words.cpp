#include "make/watch/words.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"

namespace rp {

std::string grouped(uint64_t number) {
  std::string digits = cat(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string many(uint64_t count, std::string_view noun) {
  return cat(grouped(count), ' ', noun, count == 1 ? "" : "s");
}

std::string describe_time(int64_t microseconds) {
  const int64_t milliseconds = (microseconds + 999) / 1000;
  const int64_t seconds = milliseconds / 1000;
  const int64_t tenths = milliseconds / 100 % 10;
  if (seconds == 0) return cat(milliseconds, " ms");
  if (seconds < 10 && tenths > 0) return cat(seconds, '.', tenths, " s");
  if (seconds < 60) return cat(seconds, " s");
  const auto rest = [](int64_t count, const char* unit) {
    return count > 0 ? cat(' ', count, unit) : "";
  };
  if (seconds < 3600) return cat(seconds / 60, " min", rest(seconds % 60, " s"));
  return cat(seconds / 3600, " h", rest(seconds / 60 % 60, " min"));
}

std::string describe_stage(const Pipeline& pipeline, size_t stage) {
  return cat("stage ", stage, " (", printable(pipeline.entries[stage - 1].name), ')');
}

size_t stage_named(const Pipeline& pipeline, std::string_view variable, const std::string& given) {
  const auto& entries = pipeline.entries;
  const auto namesakes = std::ranges::count(entries, given, &Entry::name);
  if (namesakes == 1) return std::ranges::find(entries, given, &Entry::name)->number;
  if (const size_t stage = parse_count(given).value_or(SIZE_MAX); stage <= entries.size())
    return stage;
  Strings choices;
  for (const Entry& entry : entries)
    choices.push_back(cat(entry.number, ' ', printable(entry.name)));
  throw UsageError(variable, " takes an entry's name or a stage from 1 to ", entries.size(),
                   given.empty() ? "" : cat(", not '", printable(given), "'"),
                   namesakes > 1 ? ", which several entries have" : "", " (", join(choices, ", "),
                   ')');
}

}  // namespace rp
