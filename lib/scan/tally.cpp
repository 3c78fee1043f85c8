#include "scan/tally.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"

namespace rp {
namespace {

constexpr size_t kMostNames = 40;
constexpr size_t kMostFiles = 3;

std::string describe_unseen(const std::string& name, const Strings& seen) {
  const std::string others = seen.empty() ? "the records have no named fields"
                                          : cat("fields seen: ", printable(join(seen, ", ")));
  return cat("no record has the field '", name, "' (", others, ")", suggestion(name, seen));
}

}  // namespace

Counts& Counts::operator+=(const Counts& more) {
  bytes += more.bytes;
  kept += more.kept;
  filtered += more.filtered;
  set_aside += more.set_aside;
  unmatched += more.unmatched;
  return *this;
}

std::string describe_unmatched(const Counts& counts) {
  return cat(counted(counts.unmatched, "record"), " matched nothing in the lookup file");
}

void PieceTally::extend(const PieceTally& next) {
  if (set_aside == 0 && next.set_aside > 0) {
    first_line = lines + next.first_line;
    first_reason = next.first_reason;
  }
  lines += next.lines;
  parsed += next.parsed;
  set_aside += next.set_aside;
}

void FieldReport::note_seen(std::string_view name) {
  if (seen.size() < kMostNames && std::find(seen.begin(), seen.end(), name) == seen.end()) {
    seen.emplace_back(name);
  }
}

void FieldReport::merge(const FieldReport& other) {
  if (other.records == 0) return;
  if (records == 0) unseen = other.unseen;
  std::erase_if(unseen, [&](const auto& field) { return !other.unseen.contains(field.first); });
  for (const auto& name : other.seen) note_seen(name);
  lookalikes.insert(other.lookalikes.begin(), other.lookalikes.end());
  records += other.records;
}

Strings judge(const FieldReport& fields, const FileTallies& files, bool whole_input) {
  Strings warnings;
  uint64_t damaged_files = 0;
  uint64_t unlisted = 0;
  for (const auto& [name, file] : files) {
    if (file.set_aside == 0) continue;
    const std::string first = cat(printable(name), ':', file.first_line, ": ", file.first_reason);
    if (file.parsed == 0 && whole_input) {
      throw Error(first, "; nothing in this file parses, so its format is probably another");
    }
    if (++damaged_files > kMostFiles) {
      unlisted += file.set_aside;
    } else {
      warnings.push_back(
          cat(first, " (", counted(file.set_aside, "record"), " of this file set aside)"));
    }
  }
  if (unlisted > 0) {
    warnings.push_back(cat(counted(unlisted, "record"), " set aside in ",
                           counted(damaged_files - kMostFiles, "more file")));
  }
  for (const auto& [name, text] : fields.lookalikes) {
    warnings.push_back(cat("warning: '", name, "' holds numbers, and also text such as \"",
                           printable(text),
                           "\", which is not compared, ranked or computed with as a number; "
                           "respell it, or give --strings"));
  }
  for (const auto& [name, required] : fields.unseen) {
    if (required && whole_input) throw Error(describe_unseen(name, fields.seen));
    warnings.push_back("warning: " + describe_unseen(name, fields.seen));
  }
  return warnings;
}

}  // namespace rp
