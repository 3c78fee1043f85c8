#include "plan/starter.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/escape.h"
#include "base/utf8.h"
#include "io/output.h"
#include "plan/inputs.h"
#include "scan/reader.h"

namespace rp {
namespace {

constexpr size_t kSampleSize = 32 * kKiB;

// The first block of a file, read in one format.
class Sample {
 public:
  Sample(const std::string& path, const Format& format)
      : reader_({{"format", std::string(format.name)}}, {Piece::whole(path)}),
        sieve_(reader_.make_sieve()) {
    try {
      blocks_ = reader_.open(0);
      sieve_->read(*blocks_, reader_.pieces()[0], 0, kSampleSize);
      const Outcome outcome = sieve_->sift();
      fits_ = !outcome.failure && outcome.counts.kept > outcome.counts.set_aside &&
              sieve_->text(0).find('\0') == std::string_view::npos && !sieve_->members(0).empty();
    } catch (const Error&) {
      fits_ = false;
    }
  }

  bool fits() const { return fits_; }

  // The first text field whose values differ and repeat; else the one with the fewest values.
  std::string field_to_count() {
    Strings names;
    std::map<std::string, std::set<std::string>> values;
    std::set<std::string> texts;
    for (const uint32_t row : sieve_->kept()) {
      for (const auto& [name, value] : sieve_->members(row)) {
        if (name.empty() || name.find('`') != std::string_view::npos) continue;
        const auto [known, added] = values.try_emplace(std::string(name));
        if (added) names.emplace_back(name);
        known->second.emplace(text_of(value, sieve_->arena()));
        if (value.is_string()) texts.emplace(name);
      }
    }
    const auto rank = [&](const std::string& name) {
      const size_t count = values[name].size();
      const bool repeats = count > 1 && 2 * count <= sieve_->kept().size();
      return std::pair(!texts.contains(name), repeats ? 0 : count == 1 ? SIZE_MAX : count);
    };
    return names.empty() ? std::string(kFileField) : *std::ranges::min_element(names, {}, rank);
  }

 private:
  Reader reader_;
  std::unique_ptr<Sieve> sieve_;
  std::unique_ptr<BlockReader> blocks_;
  bool fits_ = false;
};

// Null if the file holds no records.
const Format* format_of(const std::string& path) {
  const Format* named = format_by_extension(path);
  if (named == &kRaw) return nullptr;
  if (named != nullptr && named != &kLines) return Sample(path, *named).fits() ? named : nullptr;
  for (const Format* format : {&kJsonLines, &kApache, &kLines}) {
    if (Sample(path, *format).fits()) return format;
  }
  return nullptr;
}

std::string glob_escaped(std::string_view text) { return backslashed(text, "*?[\\"); }

// The widest pattern for `other` that matches none of `wanted`. All are paths from the data's root.
std::string pattern_for(std::string_view other, const Strings& wanted) {
  const std::string_view name = base_name(other);
  const size_t dot = std::min(name.rfind('.'), name.size());
  const std::string own = glob_escaped(name);
  for (const auto& pattern : {dot < name.size() ? '*' + glob_escaped(name.substr(dot)) : own,
                              glob_escaped(name.substr(0, name.find('.'))) + ".*", own}) {
    const auto matches = [&](std::string_view path) {
      return fnmatch(pattern.c_str(), std::string(base_name(path)).c_str(), 0) == 0;
    };
    if (matches(other) && std::ranges::none_of(wanted, matches)) return pattern;
  }
  return glob_escaped(other);
}

std::string as_list(const std::set<std::string>& texts) {
  Strings quoted;
  for (const auto& text : texts) quoted.push_back(json_string(text));
  return cat('[', join(quoted, ", "), ']');
}

}  // namespace

void write_starter(const std::string& path, const std::string& data) {
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    throw Error(printable(path), ": exists already, and is left as it is");
  }
  Options settings = {{"data", data}};
  std::set<std::string> exclude;
  if (join_path(real_path("."), "").starts_with(join_path(real_path(data), ""))) {
    exclude = {"Makefile", path, "out"};
  }
  for (const auto& pattern : exclude) settings.add("exclude", pattern);
  const FoundInputs inputs = find_inputs(settings, {}, 1);

  // Any text reads as lines, so those count only where there is nothing else.
  std::vector<const Format*> formats;
  std::map<const Format*, uint64_t> bytes;
  const Format* best = nullptr;
  const auto weight = [&](const Format* format) {
    return std::pair(format != &kLines, bytes[format]);
  };
  for (const FoundFile& file : inputs.files) {
    const Format* format = formats.emplace_back(format_of(file.path));
    bytes[format] += file.stamp.size;
    if (format != nullptr && (best == nullptr || weight(format) > weight(best))) best = format;
  }
  if (best == nullptr)
    throw Error(printable(data), ": no file there holds records in a known format");

  Strings wanted;
  Strings others;
  for (size_t i = 0; i < formats.size(); ++i) {
    const FoundFile& file = inputs.files[i];
    if (file.stamp.size == 0) continue;
    (formats[i] == best ? wanted : others).push_back(file.path.substr(inputs.root_size));
  }
  for (const auto& other : others) exclude.insert(pattern_for(other, wanted));
  const std::string& first = inputs.files[std::ranges::find(formats, best) - formats.begin()].path;
  std::string key = best == &kApache ? "path" : Sample(first, *best).field_to_count();
  if (key.find_first_of(",= ") != std::string::npos) key = cat('`', key, '`');

  const std::string text =
      cat("{\n  \"data\": ", json_string(data), ",\n",
          exclude.empty() ? "" : cat("  \"exclude\": ", as_list(exclude), ",\n"),
          R"(  "format": ")", best->name, "\",\n", R"(  "result": "out/commonest.jsonl",
  "pipeline": [
    {"file": "collate", "key": )",
          json_string(key), R"(, "aggregate": ["records=count"]},
    {"file": "top", "identifier": "records", "number": 10}
  ]
}
)");
  write_file(path, text);
}

}  // namespace rp
