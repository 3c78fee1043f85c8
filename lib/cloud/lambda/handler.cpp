#include "cloud/lambda/handler.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace rp::cloud {

Handler::Handler(Location place, std::string function, std::string package_root)
    : account_({}),
      bucket_(account_, std::move(place)),
      function_(std::move(function)),
      workplace_{account_, bucket_, std::move(package_root)} {}

void Handler::handle(std::string_view event, int64_t deadline) {
  workplace_.deadline = deadline;
  const auto json = nlohmann::json::parse(event);
  if (json.contains("run")) {
    const Attempt attempt{json.at("job"), json.at("attempt")};
    if (enter_run(json["run"]) && attempt.job < graph_.nodes.size())
      work(workplace_, graph_, attempt);
    return;
  }
  const std::string& prefix = bucket_.location().prefix;
  for (const auto& record : json.value("Records", nlohmann::json::array())) {
    const std::string key = form_decode(record.at("s3").at("object").at("key"));
    const auto mark =
        key.starts_with(prefix) ? Mark::parse(key.substr(prefix.size())) : std::nullopt;
    if (mark && mark->kind == Mark::kDone && enter_run(mark->run) &&
        mark->job < graph_.nodes.size()) {
      start_jobs_after(mark->job);
    }
  }
}

// False if the run is over.
bool Handler::enter_run(const std::string& run) {
  if (run == graph_.run) return bucket_.head(graph_key(run)).has_value();
  const auto response = bucket_.get(graph_key(run));
  if (!response) return false;
  graph_ = Graph::read(response->body);
  seen_done_.assign(graph_.nodes.size(), false);
  return true;
}

// S3 is strongly consistent, so the event of a job's last prerequisite finds them all done.
void Handler::start_jobs_after(size_t job) {
  seen_done_[job] = true;
  std::set<size_t> unfinished;
  const auto is_done = [&](size_t earlier) {
    if (!seen_done_[earlier] && !unfinished.contains(earlier)) {
      seen_done_[earlier] = bucket_.head(graph_.done(earlier).key()).has_value();
      if (!seen_done_[earlier]) unfinished.insert(earlier);
    }
    return static_cast<bool>(seen_done_[earlier]);
  };
  std::optional<Attempt> own;
  std::vector<Attempt> others;
  for (const size_t next : graph_.nodes[job].before) {
    const Graph::Node& node = graph_.nodes[next];
    if (!std::all_of(node.after.rbegin(), node.after.rend(), is_done)) continue;
    if (!own && node.function == function_) {
      own = Attempt{next};
    } else {
      others.push_back({next});
    }
  }
  invoke(account_, graph_, others);
  if (own) work(workplace_, graph_, *own);
}

}  // namespace rp::cloud
