#include "format/formats.h"

#include <algorithm>

namespace rp {
namespace {

constexpr const Format* kFormats[] = {&kJsonLines, &kLines, &kApache, &kCsv,   &kTsv,
                                      &kFasta,     &kFastq, &kMzml,   &kBlast, &kRaw};

bool lists(std::string_view words, std::string_view word) {
  return !word.empty() &&
         cat(' ', ascii_lower(words), ' ').find(cat(' ', word, ' ')) != std::string::npos;
}

Strings format_names() {
  Strings names;
  for (const Format* format : kFormats) names.emplace_back(format->name);
  return names;
}

}  // namespace

const OptionSpecs& format_options() {
  static const std::string formats =
      cat("one of ", join(format_names(), ", "), " (default: by extension, else jsonl)");
  static const OptionSpecs specs = {
      {"format", 0, Arity::kOne, "F", formats},
      {"regex", 0, Arity::kOne, "RE", "read lines, with the named groups of RE as fields"},
      {"extra", 0, Arity::kMany, "A,B", "apache: names for the fields after the user agent"},
      {"strings", 0, Arity::kOptional, "COLS",
       "csv, tsv: keep all cells, or those of COLS, as text"},
      {"delimiter", 0, Arity::kOne, "C", "csv, tsv: the character between cells, or 'tab'"},
      {"skip-lines", 0, Arity::kOne, "N", "csv, tsv: the header comes after N lines"},
      {"decimal-comma", 0, Arity::kFlag, "", "csv, tsv: numbers are written as 1.234,5"},
      {"encoding", 0, Arity::kOne, "NAME", "the input's character set, if not UTF-8 or UTF-16"},
  };
  return specs;
}

const Format& format_named(std::string_view name) {
  const std::string lower = ascii_lower(name);
  const auto* found = std::ranges::find(kFormats, lower, &Format::name);
  if (found == std::end(kFormats))
    found = std::ranges::find_if(kFormats, [&](auto* f) { return lists(f->aliases, lower); });
  if (found != std::end(kFormats)) return **found;
  const std::string advice = suggestion(name, format_names());
  throw UsageError("unknown format '", name, "'",
                   advice.empty() ? "; the formats are " + join(format_names(), ", ") : advice);
}

const Format* format_by_extension(std::string_view path) {
  const std::string_view name = base_name(without_compression_extension(path));
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const std::string extension = ascii_lower(name.substr(dot + 1));
  const auto* found = std::find_if(std::begin(kFormats), std::end(kFormats), [&](const Format* f) {
    return lists(f->extensions, extension);
  });
  return found == std::end(kFormats) ? nullptr : *found;
}

const Format& format_for(const Options& options, std::string_view path) {
  const auto name = options.find("format");
  if (options.has("regex")) {
    if (name && &format_named(*name) != &kLines) {
      throw UsageError("a regex reads lines, and does not go with format '", *name, "'");
    }
    return kRegexLines;
  }
  const Format* format = name ? &format_named(*name) : format_by_extension(path);
  return format != nullptr ? *format : kJsonLines;
}

std::string_view extension_of(const Format& format) {
  return format.extensions.empty() ? "log"
                                   : format.extensions.substr(0, format.extensions.find(' '));
}

}  // namespace rp
