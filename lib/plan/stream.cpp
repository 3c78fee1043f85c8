#include "plan/stream.h"

#include <algorithm>

#include "base/utf8.h"
#include "format/formats.h"

namespace rp {

bool Stream::is_stored() const {
  return !has_pending_work() && std::none_of(slices.begin(), slices.end(),
                                             [](const Slice& s) { return s.input != nullptr; });
}

const Format& Stream::format_of(const Slice& slice) const {
  if (slice.format != nullptr && !reading.has("format") && !reading.has("regex"))
    return *slice.format;
  return format_for(reading, slice.input != nullptr ? slice.input->path : "");
}

const Format& Stream::record_format() const {
  if (reading.has("parse")) return kJsonLines;
  if (slices.empty()) return format_for(reading, "");
  const Format& format = format_of(slices[0]);
  for (const Slice& slice : slices) {
    if (const Format& other = format_of(slice); &other != &format) {
      throw UsageError(printable(slice.source), " is ", other.name, ", but ",
                       printable(slices[0].source), " is ", format.name,
                       "; formats are not mixed without a parse entry");
    }
  }
  return format;
}

Stream Stream::rewritten_as(Slices files) const {
  Stream next = replaced_by(std::move(files), record_format());
  next.made_json = made_json || reading.has("parse");
  // What a command writes is plain UTF-8 in its format's usual spelling, but a log line is still
  // cut by the same regex.
  for (const auto& [name, value] : reading.items()) {
    const bool describes_records = name == "regex" || name == "extra" || name == "strings";
    if (name == "bad" || name == "max-record" || (describes_records && !reading.has("parse"))) {
      next.reading.add(name, value);
    }
  }
  next.merged = merged;
  next.file_field = file_field;
  next.pivots = pivots;
  next.pivot_keys = pivot_keys;
  next.bins = bins;
  return next;
}

Stream Stream::replaced_by(Slices files, const Format& format) const {
  Stream next{.slices = std::move(files), .map_directory = map_directory, .choices = choices};
  for (Slice& slice : next.slices) slice.format = &format;
  if (extension_of(format) == "log" && &format != &kRegexLines)
    next.reading.add("format", format.name);
  return next;
}

bool is_table(const Format& format) { return format.name == "csv" || format.name == "tsv"; }

Options format_part(const Options& reading) {
  Options part = reading;
  for (const std::string_view name : {"where", "parse", "bad"}) part.remove(name);
  return part;
}

}  // namespace rp
