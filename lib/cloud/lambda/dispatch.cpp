#include "cloud/lambda/dispatch.h"

#include <algorithm>

#include "cloud/aws/crypto.h"
#include "cloud/lambda/functions_of.h"

namespace rp::cloud {
namespace {

// The segments that a piece checks, joined where they touch.
std::vector<Range> ranges_of(const Expected& expected) {
  std::vector<Range> ranges;
  for (const auto& [segment, digest] : expected.segments) {
    const uint64_t offset = segment * kSegmentSize;
    if (ranges.empty() || ranges.back().end() != offset) ranges.push_back({offset, 0});
    ranges.back().length += std::min(kSegmentSize, expected.size - offset);
  }
  return ranges;
}

// An option names a resource as PATH or as PARAMETER=PATH.
Task with_paths_in_function(Task task) {
  Options options;
  for (auto [name, value] : task.options.items()) {
    const size_t start = name == "path" || name == "choose" ? value.find('=') + 1 : 0;
    const std::string path = value.substr(start);
    if (std::ranges::count(task.resources, path, &Resource::path) > 0) {
      value = value.substr(0, start) + path_in_function(path);
    }
    options.add(name, value);
  }
  task.options = std::move(options);
  return task;
}

class Dispatcher {
 public:
  Dispatcher(const Workspace& workspace, const Plan& plan, const LocalSources& sources,
             const Index& index)
      : plan_(plan),
        sources_(sources),
        index_(index),
        stages_(workspace.stages.moved_to(std::string(kScratchStages))),
        programs_(programs_of(workspace.pipeline)) {}

  // Jobs are taken in the order of the plan.
  Order take(size_t index, std::vector<size_t>& after) {
    Job job = plan_.jobs[index];
    for (const size_t need : job.needs) {
      if (nodes_.contains(need)) after.push_back(nodes_[need]);
    }
    nodes_.emplace(index, nodes_.size());
    needs_.clear();
    Buffer list;
    Pieces pieces = stages_.inputs_of(plan_, job);
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (job.inputs[i].input != nullptr) {
        pieces[i].path = cat(".inputs/", i, '/', base_name(pieces[i].path));
        pieces[i].hollow = true;
        need({Need::Kind::kRanges, pieces[i].path, source_of(*job.inputs[i].input).object(),
              ranges_of(pieces[i].expected.value_or(Expected()))});
      } else {
        need_stage_file(job.inputs[i]);
      }
      append_piece(list, pieces[i]);
    }
    for (const SideInput& side : job.task.sides) need_stage_file(side.slice);
    for (const Resource& resource : job.task.resources) need_resource(resource.path);

    job.task = with_paths_in_function(std::move(job.task));
    Order order{stages_.command_of(plan_, job), cat(stages_.run_of(job), '/', job.number, ".done"),
                std::string(list.view())};
    for (auto& [path, need] : needs_) order.needs.push_back(std::move(need));
    return order;
  }

 private:
  static StoredSource source_of(const Input& input) { return {input.stamp.size, input.content()}; }

  void need(const Need& need) { needs_.emplace(normal_path(need.path), need); }

  void need_stage_file(const Slice& slice) {
    const Job& maker = plan_.jobs[slice.job];
    const std::string path = stages_.path_of(maker, slice.output);
    if (nodes_.contains(slice.job)) {
      need({.kind = Need::Kind::kAwaited,
            .path = path,
            .job = nodes_[slice.job],
            .output = slice.output});
    } else {
      need(
          {Need::Kind::kStored, path, index_.jobs.at(identity_of(maker)).outputs.at(slice.output)});
    }
  }

  void need_resource(const std::string& resource) {
    const std::string there = path_in_function(resource);
    if (std::ranges::count(programs_, resource) > 0) return need({Need::Kind::kProgram, there});
    for (const auto& [name, source] : sources_below(sources_, resource)) {
      need({source.executable ? Need::Kind::kExecutable : Need::Kind::kResource,
            name.empty() ? there : join_path(there, name), source.object()});
    }
  }

  const Plan& plan_;
  const LocalSources& sources_;
  const Index& index_;
  StageDirectory stages_;
  Strings programs_;
  std::map<size_t, size_t> nodes_;     // By index in the plan.
  std::map<std::string, Need> needs_;  // Of the job being taken, by path.
};

}  // namespace

Dispatch dispatch(const Workspace& workspace, const Plan& plan, const LocalSources& sources,
                  const Index& index, const Deployment& deployment) {
  Dispatcher dispatcher(workspace, plan, sources, index);
  Dispatch run{{random_name(), deployment.package, deployment.log}};
  for (size_t job = 0; job < plan.jobs.size(); ++job) {
    if (index.jobs.contains(identity_of(plan.jobs[job]))) continue;
    const Entry& entry = workspace.pipeline.entries[plan.jobs[job].stage - 1];
    Graph::Node node{deployment.lambda_name(function_of(entry))};
    const uint64_t offset = run.orders.size();
    dispatcher.take(job, node.after).write(run.orders);
    node.order = {offset, run.orders.size() - offset};
    run.graph.nodes.push_back(std::move(node));
    run.jobs.push_back(job);
  }
  run.graph.link();
  return run;
}

}  // namespace rp::cloud
