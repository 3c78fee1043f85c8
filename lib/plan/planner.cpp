// Walks the entries. Jobs are added in jobs.cpp, and inputs are cut and packed in units.cpp.
#include "plan/planner.h"

#include <algorithm>
#include <cctype>

#include "base/binary.h"
#include "base/utf8.h"
#include "format/formats.h"
#include "plan/file_field.h"

namespace rp {
namespace {

// Gives each format one spelling. Pivots are JSON lines, and a regex implies lines.
Options canonical(Options reading) {
  if (reading.text("format") == "pivot" || reading.has("regex")) reading.remove("format");
  if (reading.has("format")) reading.set("format", format_for(reading, "").name);
  return reading;
}

// An entry's reader options, less those that say nothing new about `stream`.
Options new_reading(const Entry& entry, const Stream& stream) {
  Options own = canonical(entry.reading);
  const bool as_lines = own.text("format") == kLines.name;
  const bool is_json = stream.made_json || stream.reading.has("parse");
  if (is_json && (as_lines || own.has("regex"))) return own;  // It reads the JSON as text.
  if (as_lines && stream.reading.has("regex")) own.remove("format");
  for (const OptionSpec& spec : format_options()) {
    // After a parse, naming the inputs' format again says nothing about the records.
    if (is_json || own.all(spec.name) == stream.reading.all(spec.name)) own.remove(spec.name);
  }
  return own;
}

// Whether the work pending in `stream` would turn out differently under these options.
bool alters_pending_work(const Options& own, const Stream& stream) {
  return std::ranges::any_of(own.items(), [&](const Options::Item& item) {
    const auto& [name, value] = item;
    if (name == "where") return false;
    if (name == "bad" || name == "max-record") return stream.reading.text(name, value) != value;
    if (name != "format" || stream.reading.has("parse")) return true;
    return std::ranges::any_of(stream.slices, [&](const Slice& slice) {
      return stream.format_of(slice).name != item.second;
    });
  });
}

}  // namespace

Plan make_plan(const PlanRequest& request) { return Planner(request).run(); }

bool mentions_file(const Options& options) {
  return std::ranges::any_of(options.items(), [](const Options::Item& item) {
    const std::string text = cat(' ', item.second, ' ');
    const auto in_word = [&](size_t i) { return text[i] == '_' || std::isalnum(uint8_t(text[i])); };
    for (size_t at = 0; (at = text.find(kFileField, at + 1)) != std::string::npos;) {
      if (!in_word(at - 1) && !in_word(at + kFileField.size())) return true;
    }
    return false;
  });
}

Options pick(const Entry& entry, const Strings& names) {
  Options picked;
  for (const auto& name : names) {
    for (const auto& value : entry.parameters.all(name)) picked.add(name, value);
  }
  return picked;
}

Plan Planner::run() {
  plan_.stage_outputs.resize(pipeline().entries.size() + 1);
  if (pipeline().settings.has("per_input")) {
    for (Input* input : request_.inputs) plan_inputs({input});
  } else {
    // An empty file, such as a _SUCCESS marker, has no records and so no format to clash with.
    std::vector<Input*> inputs = request_.inputs;
    std::erase_if(inputs, [](const Input* input) { return input->stamp.size == 0; });
    plan_inputs(inputs.empty() ? std::vector{request_.inputs.front()} : inputs);
  }
  return std::move(plan_);
}

void Planner::plan_inputs(const std::vector<Input*>& inputs) {
  const Options& settings = pipeline().settings;
  streams_.assign(1, {.slices = slices_of(inputs),
                      .reading = canonical(pipeline().reading),
                      .chunk_size = settings.count("chunk_size", 0)});
  for (const Entry& entry : pipeline().entries) {
    try {
      plan_entry(entry, settings.has("per_input") ? inputs[0] : nullptr);
    } catch (const UsageError& error) {
      throw UsageError(entry.place, ": ", error.what());
    }
  }
  if (request_.inspect) request_.inspect(*this);
}

void Planner::plan_entry(const Entry& entry, const Input* only_input) {
  Stream stream = plan_with_file_field(*this, entry, with_reading(entry, streams_[entry.from]));
  const bool has_result = entry.parameters.has("result") || &entry == &pipeline().entries.back();
  if ((has_result || entry.parameters.has("keep")) && !stream.is_stored()) {
    stream = store(entry, std::move(stream));
  }
  for (const Slice& slice : stream.slices) {
    if (slice.input != nullptr || plan_.jobs[slice.job].stage != entry.number) continue;
    plan_.stage_outputs[entry.number].push_back(slice);
  }
  if (has_result) add_result(entry, stream, only_input);
  streams_.push_back(std::move(stream));
}

Stream Planner::with_reading(const Entry& entry, Stream stream) {
  const Options own = new_reading(entry, stream);
  if (entry.from > 0 && stream.has_pending_work() && alters_pending_work(own, stream))
    stream = store(pipeline().entries[entry.from - 1], std::move(stream));
  if (own.has("format") || own.has("regex")) {
    stream.reading.remove("format");
    stream.reading.remove("regex");
    stream.made_json = false;
  }
  for (const auto& [name, value] : own.items()) {
    if (name != "where") stream.reading.remove(name);
  }
  stream.reading.add_all(own);
  stream.chunk_size = entry.parameters.count("chunk_size", stream.chunk_size);
  return stream;
}

Stream Planner::store(const Entry& entry, Stream stream) {
  const char* program = stream.reading.has("where") ? "rp-grep" : "rp-combine";
  const Step copy = step(entry, entry.kind == &kParse ? "rp-parse" : program, stream,
                         extension_of(stream.record_format()));
  Slices files = add_jobs(entry, copy, stream, units(entry, stream, true));
  return stream.rewritten_as(std::move(files));
}

void Planner::add_result(const Entry& entry, const Stream& stream, const Input* only_input) {
  // An input whose application was skipped has no result, whatever later entries make of nothing.
  for (const Entry* step = &entry; only_input != nullptr;
       step = &pipeline().entries[step->from - 1]) {
    if (stream.slices.empty() || streams_[step->from].slices.empty()) return;
    if (step->from == 0) break;
  }
  const Format& format = stream.record_format();
  const bool last = &entry == &pipeline().entries.back();
  std::string path =
      entry.parameters.text("result", last ? pipeline().settings.text("result") : "");
  const std::string extension = cat('.', extension_of(format));
  std::string directory;
  if (only_input != nullptr) {
    directory = path.empty() ? "out" : path;
    const std::string_view relative = std::string_view(only_input->path).substr(request_.root_size);
    path = join_path(directory, without_compression_extension(relative));
    if (!path.ends_with(extension)) path += extension;
  } else if (path.empty() || path.ends_with('/') || is_directory(path)) {
    path = join_path(path.empty() ? "out" : path, "result" + extension);
  }
  plan_.results.push_back({path == "-" ? "./-" : path, stream.slices, &format,
                           format_part(stream.reading), directory,
                           only_input != nullptr ? only_input->path : ""});
}

std::vector<Input*> Planner::catalog_tree(const std::string& path) {
  return request_.catalog.update(walk(path));
}

const Resource& Planner::resource(const std::string& path) {
  const auto [known, added] = resources_.try_emplace(path, Resource{path});
  Resource& resource = known->second;
  if (!added || (!is_directory(path) && !stamp_of(path))) return resource;
  const FoundFiles files = walk(path);
  resource.stamps = digest_of_stamps(files);
  resource.content = digest_of(base_name(path));
  for (const Input* file : request_.catalog.update(files)) {
    resource.content = digest_of(resource.content, file->path, file->content());
  }
  return resource;
}

}  // namespace rp
