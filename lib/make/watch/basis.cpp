#include "make/watch/basis.h"

#include <algorithm>

#include "base/binary.h"
#include "io/sealed.h"

namespace rp {
namespace {

constexpr std::string_view kMagic = "ripplemake basis 1\n";
constexpr std::string_view kExtension = "basis";

// Options go back to the keys that `parameters` reads them from.
void add_values(const Options& options, const Parameters& parameters, Basis::Values& values) {
  for (const auto& [option, value] : options.items()) {
    const auto known = std::ranges::find(parameters, option, &Parameter::option);
    values[known != parameters.end() ? known->key : option] = options.all(option);
  }
}

void put_values(Buffer& out, const Basis::Values& values) {
  put(out, values.size());
  for (const auto& [key, texts] : values) {
    put(out, key);
    put(out, texts);
  }
}

Basis::Values read_values(BinaryReader& in) {
  Basis::Values values;
  for (uint64_t keys = in.number(); keys > 0; --keys) {
    Strings& texts = values[std::string(in.text())];
    for (uint64_t count = in.number(); count > 0; --count) texts.emplace_back(in.text());
  }
  return values;
}

void put_pipeline(Buffer& out, const Pipeline& pipeline) {
  Basis::Values settings;
  add_values(pipeline.settings, {}, settings);
  add_values(pipeline.reading, reading_parameters(), settings);
  put_values(out, settings);
  put(out, pipeline.entries.size());
  for (const Entry& entry : pipeline.entries) {
    Basis::Values values;
    add_values(entry.parameters, entry.kind->parameters, values);
    add_values(entry.reading, reading_parameters(), values);
    add_values(entry.extras, {}, values);
    values.erase("name");
    values["file"] = {std::string(entry.kind->name)};
    put(out, entry.name);
    put_values(out, values);
  }
}

// Straight from the plan, as this is part of every run. The inputs come last, up to the end.
Buffer encode(const Workspace& workspace, const Plan& plan, const LeftOut& left_out) {
  Buffer out;
  put(out, RP_VERSION);
  put(out, left_out.size());
  for (const auto& [id, message] : left_out) {
    put(out, id);
    put(out, message);
  }
  put_pipeline(out, workspace.pipeline);

  std::map<std::string_view, Digest> resources;
  for (const Job& job : plan.jobs) {
    for (const Resource& resource : job.task.resources) resources[resource.path] = resource.content;
  }
  put(out, resources.size());
  for (const auto& [path, content] : resources) {
    put(out, path);
    put(out, content);
  }
  const auto put_input = [&](const Input& input) {
    put(out, input.path);
    put(out, input.content());
    put(out, input.stamp.size);
  };
  for (const Input* input : workspace.inputs()) put_input(*input);
  for (const Job& job : plan.jobs) {
    for (const Slice& slice : job.inputs) {
      if (slice.binding && slice.input != nullptr) put_input(*slice.input);  // A map's item.
    }
  }
  return out;
}

Basis decode(std::string_view bytes) {
  BinaryReader in(bytes);
  Basis basis{.version = std::string(in.text())};
  for (uint64_t count = in.number(); count > 0; --count)
    basis.left_out.insert({in.digest(), std::string(in.text())});
  basis.settings = read_values(in);
  for (uint64_t count = in.number(); count > 0; --count)
    basis.stages.push_back({std::string(in.text()), read_values(in)});
  for (uint64_t count = in.number(); count > 0; --count) {
    Basis::Contents& contents = basis.resources[std::string(in.text())];
    contents.digest = in.digest();
  }
  while (!in.done()) {
    Basis::Contents& contents = basis.inputs[std::string(in.text())];
    contents = {in.digest(), in.number()};
  }
  return basis;
}

}  // namespace

Basis Basis::of(const Workspace& workspace, const Plan& plan) {
  return decode(encode(workspace, plan, {}).view());
}

std::optional<Basis> Basis::load(const Workspace& workspace) {
  const auto body = read_sealed(workspace.own_file(kExtension), kMagic);
  return body ? std::optional(decode(*body)) : std::nullopt;
}

void Basis::save(const Workspace& workspace, const Plan& plan, const LeftOut& left_out) {
  const std::string path = workspace.own_file(kExtension);
  const Buffer body = encode(workspace, plan, left_out);
  if (read_sealed(path, kMagic) != body.view()) write_sealed(path, kMagic, body.view());
}

std::set<Digest> ids_of(const LeftOut& left_out) {
  std::set<Digest> ids;
  for (const auto& [id, message] : left_out) ids.insert(id);
  return ids;
}

}  // namespace rp
