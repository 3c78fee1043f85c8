#include <algorithm>

#include "base/clock.h"
#include "base/report.h"
#include "base/utf8.h"
#include "format/formats.h"
#include "make/watch/charts.h"
#include "make/watch/html.h"
#include "make/watch/watch.h"
#include "make/watch/words.h"
#include "ops/copy.h"
#include "record/json.h"
#include "record/time.h"

namespace rp {
namespace {

// The page up to its title. Its first line marks it as ours, and gives the format's version.
constexpr std::string_view kHead =
#include "report.html.inc"
    ;
constexpr std::string_view kMark = kHead.substr(0, kHead.find(", format"));
constexpr std::string_view kReportFile = "report.html";

constexpr size_t kMostRows = 10;
constexpr size_t kMostColumns = 16;
constexpr size_t kMostCharacters = 120;
constexpr size_t kMostResults = 5;

// Makes a table of the first JSON lines written to it, and then stops the writer.
class Preview final : public Sink {
 public:
  struct Full : std::exception {};

  void write(std::string_view lines) override {
    for (size_t end = 0; (end = lines.find('\n')) != lines.npos; lines.remove_prefix(end + 1)) {
      if (rows_.size() > kMostRows) throw Full();
      line_.append(lines.substr(0, end));
      add_row();
      line_.clear();
    }
    line_.append(lines);
  }

  std::string table() {
    if (rows_.size() == 1) return "<p class=remark>It has no records.</p>";
    for (Strings& row : rows_) row.resize(rows_[0].size());
    return html_table(rows_, numeric_);
  }

 private:
  void add_row() {
    Arena arena;
    const Value record = json_value(trim(line_.view()), arena);
    std::vector<Member> members;
    if (record.kind == Kind::kObject) json_members(record, arena, members);
    if (record.kind != Kind::kObject) members.push_back({"value", record});
    Strings row(kMostColumns);
    for (const auto& [name, value] : members) {
      const size_t column = std::ranges::find(rows_[0], name) - rows_[0].begin();
      if (column == kMostColumns) continue;
      if (column == rows_[0].size()) {
        rows_[0].emplace_back(name);
        numeric_ += value.is_number() ? '#' : ' ';
      }
      row[column] = shortened(text_of(value, arena), kMostCharacters);
    }
    rows_.push_back(std::move(row));
  }

  Buffer line_;
  std::vector<Strings> rows_ = {Strings()};
  std::string numeric_;
};

std::string remark(std::string_view text) { return element("p", "class=remark", escaped(text)); }

std::string top_of(Accounts& accounts, const Result& result) {
  Pieces pieces;
  for (const Slice& slice : result.slices) {
    if (!accounts.state.records[slice.job]) return remark("It is not made yet.");
    pieces.push_back(accounts.workspace.stages.piece_of(accounts.plan, slice));
  }
  if (result.format == &kRaw) return remark("It is not made of records.");
  Options options = result.reading;
  if (!options.has("regex")) options.set("format", result.format->name);
  options.add_all({{"parse", ""}, {"jobs", "1"}});
  Preview preview;
  try {
    Reader reader(options, std::move(pieces));
    copy_records(reader, preview);
  } catch (const Preview::Full&) {
    return preview.table() + remark(cat("These are its first ", kMostRows, " records."));
  } catch (const Error& error) {  // An application may write anything.
    return remark(cat("It cannot be shown: ", error.what()));
  }
  return preview.table();
}

std::string results(Accounts& accounts) {
  const auto& all = accounts.plan.results;
  std::string markup;
  for (size_t i = 0; i < std::min(all.size(), kMostResults); ++i)
    markup += element("h3", "", escaped(all[i].path)) + top_of(accounts, all[i]);
  if (all.size() > kMostResults)
    markup += remark(cat("And ", many(all.size() - kMostResults, "more result"), '.'));
  return markup;
}

std::string slowest_jobs(const Accounts& accounts) {
  std::multimap<int64_t, std::pair<const Job*, const JobRecord*>, std::greater<>> slowest;
  std::set<std::string> hosts;
  for (size_t job = 0; job < accounts.plan.jobs.size(); ++job) {
    const auto& record = accounts.state.records[job];
    if (!record) continue;
    hosts.insert(record->host);
    slowest.insert({record->elapsed, {&accounts.plan.jobs[job], &*record}});
    if (slowest.size() > kMostRows) slowest.erase(std::prev(slowest.end()));
  }
  if (slowest.empty()) return remark("No job has run yet.");
  std::vector<Strings> rows = {{"time", "stage", "input", "in", "memory", "host"}};
  for (const auto& [elapsed, done] : slowest) {
    const auto [job, record] = done;
    rows.push_back({describe_time(elapsed),
                    cat(job->stage, ' ', accounts.workspace.pipeline.entries[job->stage - 1].name),
                    describe_inputs(accounts.plan, *job),
                    describe_size(accounts.bytes_read(job - accounts.plan.jobs.data())),
                    describe_size(record->peak_memory), record->host});
  }
  for (Strings& row : rows) row.resize(row.size() - (hosts.size() > 1 ? 0 : 1));
  return html_table(rows, "#  ##");
}

std::string failures(Accounts& accounts) {
  std::string markup;
  size_t shown = 0;
  for (const size_t job : accounts.state.missing) {
    const auto failure =
        JobFailure::load(accounts.workspace.stages.files_of(accounts.plan.jobs[job]));
    if (!failure || ++shown > kMostRows) continue;
    Strings lines = split(failure->message, '\n');
    std::ranges::transform(lines, lines.begin(), escaped);
    markup += element(
        "h3", "",
        escaped(describe_stage(accounts.workspace.pipeline, accounts.plan.jobs[job].stage)));
    markup += element("pre", "", join(lines, "\n"));
  }
  return markup;
}

std::string section(std::string_view heading, const std::string& markup) {
  return markup.empty() ? "" : element("section", "", element("h2", "", heading) + markup) + '\n';
}

std::string page(Accounts& accounts) {
  const std::string title = escaped(
      cat(base_name(real_path(".")), '/', base_name(accounts.workspace.variables.pipeline)));
  const Account total = accounts.total();
  std::string header = element("h1", "", title);
  header += remark(cat(many(total.done, "job"), " done in ", describe_time(total.elapsed),
                       " of job time, as of ",
                       format_time(microseconds_now() / kMicroseconds, "%F %R UTC").value_or("")));
  for (const auto& sentence : remarks_on(accounts)) {
    Strings parts = split(escaped(sentence), '`');
    for (size_t i = 1; i + 1 < parts.size(); i += 2) parts[i] = element("code", "", parts[i]);
    header += element("p", "", join(parts, ""));
  }
  return cat(kHead, element("title", "", title), '\n', element("header", "", header), '\n',
             section("Failed jobs", failures(accounts)),
             section("Pipeline", element("div", "class=scroll", pipeline_graph(accounts))),
             section("Stages", html_table(stage_table(accounts), "# ########")),
             section("Timeline", element("div", "class=scroll", job_timeline(accounts))),
             section("Slowest jobs", slowest_jobs(accounts)), section("Result", results(accounts)));
}

}  // namespace

int write_report(const MakeCall& call) {
  Accounts accounts(call.variables);
  const std::string path = join_path(accounts.workspace.stages.root(), kReportFile);
  if (const auto old = read_file(path); old && !old->starts_with(kMark))
    throw Error(printable(path), ": was not written by make report, and is left as it is");
  accounts.workspace.stages.create();
  write_file(path, page(accounts));
  if (!call.silent) print("Wrote ", printable(path), '\n');
  return 0;
}

void remove_report(const Variables& variables) {
  const std::string path = join_path(variables.work, kReportFile);
  if (read_file(path).value_or("").starts_with(kMark)) remove_file(path);
}

}  // namespace rp
