#include "scan/job_record.h"

#include <nlohmann/json.hpp>

#include "base/utf8.h"

namespace rp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stamp, size, inode, modified, changed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, bytes, kept, filtered, set_aside, unmatched)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PieceTally, lines, parsed, set_aside, first_line, first_reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FieldReport, records, unseen, seen, lookalikes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, counts, fields, pieces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobFailure, message, cause)

void to_json(nlohmann::json& json, const Digest& digest) { json = digest.hex(); }
void from_json(const nlohmann::json& json, Digest& digest) {
  digest = Digest::parse(json.get<std::string>()).value_or(Digest());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Written, path, stamp, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobRecord, outputs, tally, started, elapsed, peak_memory, host)

namespace {

template <class Stored>
std::optional<Stored> parse_json(const std::optional<std::string>& text) {
  try {
    return text ? std::optional(nlohmann::json::parse(*text).get<Stored>()) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void save_json(const std::string& path, const nlohmann::json& json) {
  write_file(path, json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace

std::optional<JobRecord> JobRecord::parse(const std::string& text) {
  return parse_json<JobRecord>(text);
}

// Stored paths are relative to the run directory, so that a stage directory can move.
std::optional<JobRecord> JobRecord::load(const JobFiles& files) {
  auto record = parse_json<JobRecord>(read_file(files.record()));
  if (!record) return std::nullopt;
  for (Written& output : record->outputs)
    output.path = join_path(parent_of(files.list), output.path);
  return record;
}

void JobRecord::save(const JobFiles& files) const {
  JobRecord stored = *this;
  const std::string directory = parent_of(files.list) + '/';
  for (Written& output : stored.outputs) {
    if (output.path.starts_with(directory)) output.path.erase(0, directory.size());
  }
  save_json(files.record(), stored);
}

std::optional<JobFailure> JobFailure::load(const JobFiles& files) {
  return parse_json<JobFailure>(read_file(files.failure()));
}

void JobFailure::save(const JobFiles& files) const { save_json(files.failure(), *this); }

}  // namespace rp
