#include "plan/pipeline.h"

#include <algorithm>

#include "base/report.h"
#include "base/utf8.h"
#include "format/idle_options.h"
#include "plan/parameters.h"
#include "scan/settings.h"

namespace rp {
namespace {

// Keys that say what one entry is, and so are not handed down from the top level.
const Strings kOwnKeys = {"file", "name", "from", "result", "output_function"};

// The order of keys in the file must not reach a fingerprint.
Options sorted(const Options& options) {
  auto items = options.items();
  std::stable_sort(items.begin(), items.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  Options result;
  for (const auto& [name, value] : items) result.add(name, value);
  return result;
}

void check_reading(Options& reading, const std::string& place) {
  Options usable = reading;
  if (ascii_lower(reading.text("format")) == "pivot") usable.remove("format");
  if (reading.has("format")) reading.set("format", ascii_lower(reading.text("format")));
  const Settings checked(usable);
  if (!usable.has("format")) return;
  for (const auto& warning : idle_options(usable, {&checked.format_of("")}))
    report(place, ": ", warning);
}

class Loader {
 public:
  explicit Loader(const std::string& path) : file_(path), top_(file_, file_.root(), "") {
    pipeline_.path = path;
  }

  Pipeline load() {
    const Json& root = file_.root();
    if (top_.has("functions")) {
      const Level checked(file_, root["functions"], "functions");
      for (const auto& [name, unused] : root["functions"].items()) function_names_.push_back(name);
    }
    if (!top_.has("pipeline") || !root["pipeline"].is_array() || root["pipeline"].empty()) {
      if (!top_.has("pipeline")) check_top_level_keys();
      file_.refuse("pipeline", "'pipeline' must be a list of at least one entry");
    }
    top_.read(pipeline_parameters(), pipeline_.settings);
    top_.read(reading_parameters(), pipeline_.reading);
    explain(file_.locate(""), [&] { check_reading(pipeline_.reading, file_.locate("format")); });
    for (const Json& item : root["pipeline"]) add_entry(item);
    check_top_level_keys();
    for (const Entry& entry : pipeline_.entries) explain(entry.place, [&] { check_links(entry); });
    return std::move(pipeline_);
  }

 private:
  template <class Check>
  static void explain(const std::string& place, const Check& check) {
    try {
      check();
    } catch (const UsageError& error) {
      throw UsageError(place, ": ", error.what());
    }
  }

  void check_top_level_keys() const {
    Strings known = {"functions", "pipeline"};
    for (const Parameters* list :
         {&pipeline_parameters(), &reading_parameters(), &common_parameters()}) {
      add_keys(*list, known);
    }
    for (const EntryKind* kind : entry_kinds()) add_keys(kind->parameters, known);
    const auto is_open = [](const Entry& entry) { return entry.kind->takes_any_parameter; };
    if (std::none_of(pipeline_.entries.begin(), pipeline_.entries.end(), is_open)) {
      top_.allow_only(known, "a pipeline");
    }
  }

  const EntryKind& kind_named(const std::string& name, const std::string& place) const {
    Strings names;
    for (const EntryKind* kind : entry_kinds()) {
      if (kind->name == name || kind->alias == name) return *kind;
      names.emplace_back(kind->name);
      if (!kind->alias.empty()) names.emplace_back(kind->alias);
    }
    const std::string advice = suggestion(name, names);
    file_.refuse(place, "unknown file '", printable(name), "'",
                 advice.empty() ? "; it is one of " + join(names, ", ") : advice);
  }

  // The entry's function, if it names one, and the entry itself. Sets its name and its kind.
  std::vector<Level> identify(const Json& item, Entry& entry) const {
    const Level own(file_, item, cat("pipeline[", entry.number - 1, ']'));
    Options identity;
    own.read(common_parameters(), identity);
    entry.name = identity.text("name");
    std::vector<Level> levels;
    if (std::count(function_names_.begin(), function_names_.end(), entry.name) > 0) {
      entry.function = entry.name;
      levels.emplace_back(file_, file_.root()["functions"][entry.name], "functions." + entry.name);
      if (!own.has("file")) levels[0].read(common_parameters(), identity);
    } else if (!entry.name.empty() && !own.has("file")) {
      file_.refuse(own.place() + ".name", "no function is named '", printable(entry.name), "'",
                   suggestion(entry.name, function_names_));
    }
    levels.push_back(own);
    const Level& with_file = own.has("file") ? own : levels[0];
    if (!identity.has("file")) {
      file_.refuse(
          with_file.place(), "entry ", entry.number,
          " needs a 'file' that says what it does, or the 'name' of a function that has one");
    }
    entry.kind = &kind_named(identity.text("file"), with_file.place() + ".file");
    if (entry.name.empty()) entry.name = identity.text("file");
    entry.place =
        cat(file_.locate(own.place()), ": entry ", entry.number, " (", printable(entry.name), ')');
    return levels;
  }

  void add_entry(const Json& item) {
    Entry entry{.number = pipeline_.entries.size() + 1};
    const std::vector<Level> levels = identify(item, entry);
    Parameters parameters = common_parameters();
    parameters.insert(parameters.end(), entry.kind->parameters.begin(),
                      entry.kind->parameters.end());
    Strings known;
    add_keys(parameters, known);
    add_keys(reading_parameters(), known);

    top_.read(parameters, entry.parameters);
    for (const auto& key : kOwnKeys) entry.parameters.remove(key);
    if (const auto size = entry.parameters.find("chunk_size"))
      pipeline_.settings.set("chunk_size", *size);
    // The top level's chunk size is for the inputs and for splits, not for every stage file.
    if (entry.kind != &kSplit) entry.parameters.remove("chunk_size");
    if (const auto bad = pipeline_.reading.find("bad")) entry.reading.add("bad", *bad);
    for (const Level& level : levels) {
      if (!entry.kind->takes_any_parameter)
        level.allow_only(known, cat("'", entry.kind->name, "'"));
      level.read(parameters, entry.parameters);
      level.read(reading_parameters(), entry.reading);
      if (level.has("compress") && entry.parameters.has("compress")) entry.parameters.set("keep");
    }
    if (entry.kind->takes_any_parameter) read_extras(levels, entry);
    explain(entry.place, [&] {
      check_reading(entry.reading, entry.place);
      entry.parameters = sorted(entry.parameters);
      entry.reading = sorted(entry.reading);
      entry.parameters.count("memory_size", 1, 1);
      entry.from = entry.parameters.has("from") ? stage_named(entry.parameters.text("from"))
                                                : entry.number - 1;
      if (entry.kind->check != nullptr) entry.kind->check(entry);
    });
    pipeline_.entries.push_back(std::move(entry));
  }

  void read_extras(const std::vector<Level>& levels, Entry& entry) const {
    // An application may well have a parameter called "model" or "batch_size".
    Strings except = {"description", "comment"};
    except.insert(except.end(), kOwnKeys.begin(), kOwnKeys.end());
    except.insert(except.end(), {"keep", "compress", "command", "depends", "bad", "retries"});
    Strings except_on_top = except;
    except_on_top.insert(except_on_top.end(), {"functions", "pipeline"});
    except_on_top.insert(except_on_top.end(), inert_keys().begin(), inert_keys().end());
    add_keys(pipeline_parameters(), except_on_top);
    top_.read_rest(except_on_top, entry.extras);
    for (const Level& level : levels) level.read_rest(except, entry.extras);
    entry.extras = sorted(entry.extras);
  }

  size_t stage_named(const std::string& name) const {
    const auto& entries = pipeline_.entries;
    Strings names;
    for (const Entry& entry : entries) names.push_back(entry.name);
    if (std::count(names.begin(), names.end(), name) > 1) {
      throw UsageError("several entries are named '", name, "'; give 'from' a stage number");
    }
    const auto found = std::find(names.begin(), names.end(), name);
    const size_t stage =
        found != names.end() ? found - names.begin() + 1 : parse_count(name).value_or(SIZE_MAX);
    if (stage <= entries.size()) return stage;
    throw UsageError("'from' must name an earlier entry, and '", name, "' is none",
                     suggestion(name, names));
  }

  void check_links(const Entry& entry) const {
    const Entry* next = pipeline_.next(entry);
    const auto named = entry.parameters.find("output_function");
    if (named && (next == nullptr || next->name != *named)) {
      throw UsageError(
          "'output_function' is '", *named, "', but ",
          next == nullptr ? "no entry follows" : cat("the next entry is '", next->name, "'"));
    }
    if (next == nullptr && &entry != &pipeline_.entries.back() && !entry.parameters.has("result")) {
      throw UsageError("nothing uses its output; give it a 'result'");
    }
  }

  LocatedJson file_;
  Level top_;
  Strings function_names_;
  Pipeline pipeline_;
};

}  // namespace

Pipeline Pipeline::load(const std::string& path) { return Loader(path).load(); }

const Entry* Pipeline::next(const Entry& entry) const {
  const auto found = std::find_if(entries.begin(), entries.end(),
                                  [&](const Entry& e) { return e.from == entry.number; });
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace rp
