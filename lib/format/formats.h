// The table of formats, and the options that describe a file.
#pragma once

#include "format/format.h"

namespace rp {

extern const Format kJsonLines;
extern const Format kLines;
extern const Format kApache;
extern const Format kCsv;
extern const Format kTsv;
extern const Format kFasta;
extern const Format kFastq;
extern const Format kMzml;
extern const Format kBlast;
extern const Format kRaw;         // It has no layout, and no records.
extern const Format kRegexLines;  // Chosen by --regex.

// --format, --regex and those of single formats.
const OptionSpecs& format_options();

// By name or alias, in any letter case. Throws UsageError.
const Format& format_named(std::string_view name);

// The format that a file's extension selects, looking past .gz and .zst; null if none does.
const Format* format_by_extension(std::string_view path);

// As the options say, else by extension, else JSON lines.
const Format& format_for(const Options& options, std::string_view path);

// For files that are written in this format; without the dot.
std::string_view extension_of(const Format& format);

}  // namespace rp
