#include "cloud/lambda/order.h"

namespace rp::cloud {
namespace {

constexpr std::string_view kMagic = "ripplemake run 1\n";

void put_range(Buffer& out, const Range& range) {
  put(out, range.offset);
  put(out, range.length);
}
Range read_range(BinaryReader& in) { return {in.number(), in.number()}; }

}  // namespace

Order Order::read(std::string_view bytes) {
  BinaryReader in(bytes);
  Order order{.record_key = std::string(in.text()), .list = std::string(in.text())};
  for (uint64_t left = in.number(); left > 0; --left) order.command.emplace_back(in.text());
  while (!in.done()) {
    Need need{static_cast<Need::Kind>(in.number()), std::string(in.text()), read_object(in)};
    for (uint64_t left = in.number(); left > 0; --left) need.ranges.push_back(read_range(in));
    need.job = in.number();
    need.output = in.number();
    order.needs.push_back(std::move(need));
  }
  return order;
}

void Order::write(Buffer& out) const {
  put(out, record_key);
  put(out, list);
  put(out, command);
  for (const Need& need : needs) {
    put(out, static_cast<uint64_t>(need.kind));
    put(out, need.path);
    put(out, need.object);
    put(out, need.ranges.size());
    for (const Range& range : need.ranges) put_range(out, range);
    put(out, need.job);
    put(out, need.output);
  }
}

// Jobs wait only for earlier ones, so a run cannot loop.
void Graph::link() {
  for (size_t job = 0; job < nodes.size(); ++job) {
    for (const size_t earlier : nodes[job].after) {
      if (earlier >= job) throw Error("the graph of run ", run, " is damaged");
      nodes[earlier].before.push_back(job);
    }
  }
}

Mark Graph::done(size_t job) const {
  const std::vector<size_t>& waiting = nodes.at(job).before;
  return {run, job, 0, std::string(Mark::kDone), waiting.empty() ? "" : nodes[waiting[0]].function};
}

Graph Graph::read(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw Error("this run is of another version; deploy again");
  BinaryReader in(bytes.substr(kMagic.size()));
  const auto text = [&] { return std::string(in.text()); };
  Graph graph{text(), text(), {text(), text()}};
  while (!in.done()) {
    Node node{.function = text(), .order = read_range(in)};
    for (uint64_t left = in.number(); left > 0; --left) node.after.push_back(in.number());
    graph.nodes.push_back(std::move(node));
  }
  graph.link();
  return graph;
}

std::string Graph::bytes() const {
  Buffer out(kMagic);
  for (const std::string& text : {run, package, log.bucket, log.prefix}) put(out, text);
  for (const Node& node : nodes) {
    put(out, node.function);
    put_range(out, node.order);
    put(out, node.after);
  }
  return std::string(out.view());
}

}  // namespace rp::cloud
