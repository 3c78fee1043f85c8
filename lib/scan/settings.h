// The options that every filter has for reading.
#pragma once

#include <map>
#include <mutex>

#include "format/formats.h"

namespace rp {

// Those that can change what is read, and that a pipeline entry may carry.
const OptionSpecs& reading_options();

// Raise it when the same bytes come to be read or cut differently, and say in
// plan/reading_version.cpp which jobs that concerns.
constexpr uint64_t kReaderVersion = 2;

enum class BadPolicy { kByFormat, kFail, kSkip };

class Settings {
 public:
  // Throws UsageError.
  explicit Settings(const Options& given);

  const Format& format_of(std::string_view path) const { return format_for(options, path); }
  // The one layout of a format without a header.
  LayoutPtr shared_layout(const Format& format) const;

  const Options options;
  const Strings where;
  const BadPolicy bad;
  const bool parse;  // Records are checked in full, and written as JSON.
  const uint64_t max_record;
  const size_t threads;
  const uint64_t memory;

 private:
  mutable std::mutex mutex_;
  mutable std::map<const Format*, LayoutPtr> layouts_;
};

}  // namespace rp
