#include <unistd.h>

#include "base/utf8.h"
#include "format/formats.h"
#include "ops/apply.h"
#include "plan/planner.h"

namespace rp {
namespace {

void check(const Entry& entry) {
  if (entry.parameters.has("application") == entry.parameters.has("command")) {
    throw UsageError(
        "give either 'application', a program in applications/, or 'command', a shell command");
  }
  if (const auto name = entry.parameters.find("output_format")) format_named(*name);
  check_output_file(entry.parameters.text("output-file"));
}

// As the entry says, else as the next one expects, else as its output file is named; or null.
const Format* stated_format(const Planner& planner, const Entry& entry) {
  if (const auto name = entry.parameters.find("output_format")) return &format_named(*name);
  for (const Entry* later = planner.pipeline().next(entry);
       later != nullptr && later->kind != &kInitiate; later = planner.pipeline().next(*later)) {
    if (later->reading.has("regex")) return &kLines;
    if (later->reading.has("format") && later->reading.text("format") != "pivot")
      return &format_for(later->reading, "");
    if (later->kind != &kSplit && later->kind != &kGrep) break;
  }
  return format_by_extension(entry.parameters.text("output-file"));
}

// That of its input, or of its result's extension where that cannot be asking for a conversion.
const Format& guessed_format(const Planner& planner, const Entry& entry, const Stream& input) {
  const bool last = &entry == &planner.pipeline().entries.back();
  const std::string result =
      entry.parameters.text("result", last ? planner.pipeline().settings.text("result") : "");
  const Format* named = format_by_extension(result);
  if (named == &kLines || named == &kRaw) return *named;
  const Format& own = input.record_format();
  if (named == nullptr) return &own == &kRaw || &own == &kRegexLines ? kLines : own;
  if (&own == named || &own == &kRaw || input.slices.empty()) return *named;
  throw UsageError("its input is ", own.name, " and its result ", named->name,
                   "; say with 'output_format' which format the program writes");
}

void add_program(Planner& planner, const Entry& entry, Task& task) {
  if (const auto command = entry.parameters.find("command"))
    return task.options.add("command", *command);
  const std::string name = entry.parameters.text("application");
  const std::string path = join_path("applications", name);
  if (!stamp_of(path)) {
    throw UsageError("there is no ", printable(path),
                     suggestion(name, list_directory("applications")));
  }
  if (access(path.c_str(), X_OK) != 0)
    throw UsageError(printable(path), " is not executable; run chmod +x on it");
  task.options.add("application", path);
  task.resources.push_back(planner.resource(path));
}

void add_parameters(Planner& planner, const Entry& entry, Task& task) {
  for (const auto& [key, value] : entry.extras.items()) {
    const bool is_path = key.ends_with("_bucket");
    if (is_path) task.resources.push_back(planner.resource(value));
    const bool is_tuning = key == "timeout" || key == "memory_size";
    (is_tuning ? task.tuning : task.options).add(is_path ? "path" : "param", cat(key, '=', value));
  }
  for (const auto& path : entry.parameters.all("depends")) {
    if (!stamp_of(path) && !is_directory(path))
      throw UsageError("'depends': there is no '", printable(path), "'");
    task.options.add("depends", path);
    task.resources.push_back(planner.resource(path));
  }
  task.options.add_all(pick(entry, {"output-file"}));
  task.tuning.add_all(pick(entry, {"timeout", "retries"}));
}

void bind(const Binding& binding, Task& task) {
  if (binding.outer) bind(*binding.outer, task);
  if (binding.stage_file)
    task.sides.push_back({"path", binding.parameter + '=', *binding.stage_file});
  if (!binding.resource) return;
  task.options.add("path", cat(binding.parameter, '=', binding.resource->path));
  task.resources.push_back(*binding.resource);
}

// What earlier entries have found out: the winners of matches, and pivots.
void add_findings(const Stream& input, Task& task) {
  for (const Choice& choice : input.choices) {
    task.options.add("choose", cat(choice.parameter, '=', choice.directory.path));
    task.sides.push_back({"winner", "", choice.winner});
    task.resources.push_back(choice.directory);
  }
  if (input.pivots) task.sides.push_back({"path", "pivots=", *input.pivots});
}

// One application hands its bytes to the next as they are, since their format may be only a guess.
bool takes_bytes(const Planner& planner, const Entry& entry, const Stream& input) {
  Options reading = entry.reading;
  reading.remove("bad");
  return entry.from > 0 && planner.pipeline().entries[entry.from - 1].kind == &kApplication &&
         reading.items().empty() && input.chunk_size == 0 && &input.record_format() != &kRaw;
}

// A raw file is never compressed, and keeps the extension that the next program may look for.
std::string raw_extension(const Entry& entry) {
  const std::string name = entry.parameters.text("output-file");
  const bool known =
      format_by_extension(name) == &kRaw && without_compression_extension(name) == name;
  return known ? name.substr(name.rfind('.') + 1) : std::string(extension_of(kRaw));
}

Stream plan(Planner& planner, const Entry& entry, Stream input) {
  const Format* stated = stated_format(planner, entry);
  const Format& format = stated != nullptr ? *stated : guessed_format(planner, entry, input);
  Step run = planner.step(entry, "rp-apply", input, extension_of(format));
  if (&format == &kRaw) run.extension = raw_extension(entry);
  if (takes_bytes(planner, entry, input)) run.task.options.set("format", kLines.name);
  run.task.sees_names = true;
  run.task.guessed = stated == nullptr;
  run.task.skippable = entry.reading.text("bad") == "skip";
  add_program(planner, entry, run.task);
  add_parameters(planner, entry, run.task);
  add_findings(input, run.task);
  Slices files;
  for (const Unit& unit : planner.units(entry, input)) {
    Step bound = run;
    if (unit[0].binding) bind(*unit[0].binding, bound.task);
    std::ranges::move(planner.add_job(entry, bound, input, unit), std::back_inserter(files));
  }
  Stream output = input.replaced_by(std::move(files), format);
  output.reading.set("format", format.name);
  return output;
}

}  // namespace

const EntryKind kApplication = {
    .name = "application",
    .reach = Reach::kFile,
    .parameters = {{"application", ParameterType::kText},
                   {"command", ParameterType::kText},
                   {"retries", ParameterType::kCount},
                   {"depends", ParameterType::kTexts},
                   {"output_format", ParameterType::kText},
                   {"output_file", ParameterType::kText, "output-file"}},
    .takes_any_parameter = true,
    .check = check,
    .plan = plan,
};

}  // namespace rp
