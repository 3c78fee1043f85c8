// The objects through which a run's jobs find each other. They lie under runs/<id>/.
#pragma once

#include "base/text.h"

namespace rp::cloud {

constexpr std::string_view kRunsPrefix = "runs/";

inline bool is_run_id(std::string_view text) { return text.size() == 16 && from_hex(text); }

// An object that says something about one job: runs/<id>/<job>.<attempt>.<kind>[.<function>].
struct Mark {
  static constexpr std::string_view kStarted = "started";
  static constexpr std::string_view kDone = "done";      // Holds a StoredJob.
  static constexpr std::string_view kFailed = "failed";  // Its command failed.
  static constexpr std::string_view kBroke = "broke";    // Something around its command did.
  // What a kFailed object holds if the fault was the application's.
  static constexpr std::string_view kByApplication = "application";

  std::string run;
  size_t job = 0;
  size_t attempt = 0;  // Always 0 for kDone, of which the first counts.
  std::string kind;
  std::string function;  // The one that its arrival triggers, if any.

  std::string key() const {
    return cat(kRunsPrefix, run, '/', job, '.', attempt, '.', kind, function.empty() ? "" : ".",
               function);
  }

  static std::optional<Mark> parse(std::string_view key) {
    const Strings steps = split(key, '/');
    const Strings fields = split(steps.back(), '.');
    if (!key.starts_with(kRunsPrefix) || steps.size() != 3 || !is_run_id(steps[1]) ||
        fields.size() < 3)
      return std::nullopt;
    const auto job = parse_count(fields[0]);
    const auto attempt = parse_count(fields[1]);
    if (!job || !attempt) return std::nullopt;
    return Mark{steps[1], *job, *attempt, fields[2], fields.size() > 3 ? fields[3] : ""};
  }
};

inline std::string run_prefix(std::string_view run) { return cat(kRunsPrefix, run, '/'); }
// A run is alive while this object exists.
inline std::string graph_key(std::string_view run) { return run_prefix(run) + "graph"; }
inline std::string orders_key(std::string_view run) { return run_prefix(run) + "orders"; }

inline bool is_run_key(std::string_view key) {
  const Strings steps = split(key, '/');
  return steps.size() == 3 && is_run_id(steps[1]) &&
         (Mark::parse(key) || key == graph_key(steps[1]) || key == orders_key(steps[1]));
}

}  // namespace rp::cloud
