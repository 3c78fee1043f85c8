#include "plan/reading_version.h"

#include <algorithm>

#include "format/formats.h"
#include "io/compression.h"

namespace rp {
namespace {

uint64_t format_version(const Format& format, std::string_view path) {
  // Since 2, an array in a .json file is its records.
  if (&format == &kJsonLines)
    return ascii_lower(without_compression_extension(path)).ends_with(".json") ? 2 : 1;
  // Version 2 reads other line ends, and spaces around cells, titles and sequences.
  return &format == &kApache || &format == &kMzml || &format == &kRaw ? 1 : 2;
}

uint64_t lookup_version(const Options& job) {
  Options reading;
  for (const std::string_view name : {"format", "regex"}) {
    if (const auto value = job.find(cat("with-", name))) reading.add(name, *value);
  }
  const std::string path = job.text("with");
  return format_version(format_for(reading, path), path);
}

}  // namespace

uint64_t reading_version(const Options& job, const Stream& stream, const Slices& inputs) {
  // Version 2 reads times with %p or %j, and some JSON that was set aside.
  const auto reads_times = [](const auto& option) {
    return option.second.find("strptime") != std::string::npos;
  };
  if (std::ranges::any_of(job.items(), reads_times)) return 2;
  const bool skips = ascii_lower(job.text("bad")) == "skip";
  uint64_t version = lookup_version(job);
  for (const Slice& slice : inputs) {
    const Format& format = stream.format_of(slice);
    if (skips && &format == &kJsonLines) return 2;
    const std::string_view path = slice.input != nullptr ? std::string_view(slice.input->path) : "";
    version = std::max(version, format_version(format, path));
  }
  return version;
}

}  // namespace rp
