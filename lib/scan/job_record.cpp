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

// The last member of a record is a digest of the text before it. Release 0.1.0 wrote none.
constexpr std::string_view kSeal = R"(,"seal":")";

std::string text_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string with_seal(std::string_view open_object) {
  return cat(open_object, kSeal, Digest::of(open_object).hex(), "\"}\n");
}

// `accept` may look at the members that Stored lacks.
template <class Stored, class Accept>
std::optional<Stored> parse_json(const std::optional<std::string>& text, const Accept& accept) {
  if (!text) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(*text);
    if (json.contains("seal") && *text != with_seal(text->substr(0, text->rfind(kSeal))))
      return std::nullopt;
    return accept(json) ? std::optional(json.get<Stored>()) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

bool accept_any(const nlohmann::json& /*json*/) { return true; }

std::string digest_of_rejects(const JobFiles& files) {
  return stamp_of(files.rejects()) ? digest_file(files.rejects()).hex() : "";
}

}  // namespace

std::optional<JobRecord> JobRecord::parse(const std::string& text) {
  return parse_json<JobRecord>(text, accept_any);
}

// Stored paths are relative to the run directory, so that a stage directory can move.
std::optional<JobRecord> JobRecord::load(const JobFiles& files) {
  auto record = parse_json<JobRecord>(read_file(files.record()), [&](const nlohmann::json& json) {
    return !json.contains("rejects") || json["rejects"] == digest_of_rejects(files);
  });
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
  nlohmann::json json = stored;
  if (tally.counts.set_aside > 0) json["rejects"] = digest_of_rejects(files);
  std::string text = text_of(json);
  text.pop_back();
  write_file(files.record(), with_seal(text));
}

std::optional<JobFailure> JobFailure::load(const JobFiles& files) {
  return parse_json<JobFailure>(read_file(files.failure()), accept_any);
}

void JobFailure::save(const JobFiles& files) const {
  write_file(files.failure(), text_of(*this) + '\n');
}

}  // namespace rp
