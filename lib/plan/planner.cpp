// Walks the entries. Jobs are added in jobs.cpp, and inputs are cut and packed in units.cpp.
#include "plan/planner.h"

#include <algorithm>

#include "base/binary.h"
#include "base/utf8.h"
#include "format/formats.h"

namespace rp {

Plan make_plan(const PlanRequest& request) { return Planner(request).run(); }

bool mentions_file(const Options& options) {
  return std::ranges::any_of(options.items(), [](const Options::Item& item) {
    return item.first != "file" && item.second.find(kFileField) != std::string::npos;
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
                      .reading = pipeline().reading,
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
  Stream stream = entry.kind->plan(*this, entry, with_reading(entry, streams_[entry.from]));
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
  Options own = entry.reading;
  if (own.text("format") == "pivot") own.remove("format");
  if (own.text("format") == "confidence") own.set("format", "tsv");
  const bool as_text = own.has("regex") || (own.has("format") && &format_for(own, "") == &kLines);
  const bool is_json = stream.made_json || stream.reading.has("parse");
  if (is_json && !as_text) {  // Naming the inputs' format again says nothing about these records.
    for (const OptionSpec& spec : format_options()) own.remove(spec.name);
  }
  if (own.has("format") && !own.has("regex")) own.set("format", format_for(own, "").name);
  if (stream.reading.has("format") && !stream.reading.has("regex")) {
    stream.reading.set("format", format_for(stream.reading, "").name);
  }
  const bool clashes = std::ranges::any_of(own.items(), [&](const Options::Item& item) {
    return item.first != "where" && stream.reading.has(item.first) &&
           stream.reading.all(item.first) != own.all(item.first);
  });
  const bool reads_anew = as_text && (is_json || own.has("regex"));
  if ((clashes || reads_anew) && stream.has_pending_work() && entry.from > 0) {
    stream = store(pipeline().entries[entry.from - 1], std::move(stream));
  }
  if (own.has("regex") || (own.has("format") && !as_text)) {
    stream.reading.remove("format");
    stream.reading.remove("regex");
  }
  for (const auto& [name, value] : own.items()) {
    if (name != "where") stream.reading.remove(name);
  }
  stream.reading.add_all(own);
  stream.made_json = stream.made_json && !as_text;
  stream.chunk_size = entry.parameters.count("chunk_size", stream.chunk_size);
  return stream;
}

Stream Planner::store(const Entry& entry, Stream stream) {
  const char* program = stream.reading.has("where") ? "rp-grep" : "rp-combine";
  const Step copy = step(entry, entry.kind == &kParse ? "rp-parse" : program, stream,
                         extension_of(stream.record_format()));
  Slices files = add_jobs(entry, copy, stream, units(entry, stream));
  return stream.rewritten_as(std::move(files));
}

void Planner::add_result(const Entry& entry, const Stream& stream, const Input* only_input) {
  if (only_input != nullptr && stream.slices.empty()) return;  // Its application was skipped.
  const Format& format = stream.record_format();
  const bool last = &entry == &pipeline().entries.back();
  std::string path =
      entry.parameters.text("result", last ? pipeline().settings.text("result") : "");
  const std::string extension = cat('.', extension_of(format));
  if (only_input != nullptr) {
    const std::string_view relative = std::string_view(only_input->path).substr(request_.root_size);
    path = join_path(path.empty() ? "out" : path, without_compression_extension(relative));
    if (!path.ends_with(extension)) path += extension;
  } else if (path.empty() || path.ends_with('/') || is_directory(path)) {
    path = join_path(path.empty() ? "out" : path, "result" + extension);
  }
  plan_.results.push_back(
      {path == "-" ? "./-" : path, stream.slices, &format, format_part(stream.reading)});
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
