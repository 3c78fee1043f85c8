#include <algorithm>

#include "make/watch/charts.h"
#include "make/watch/html.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr size_t kBoxWidth = 164;
constexpr size_t kBoxHeight = 84;
constexpr size_t kColumn = kBoxWidth + 36;
constexpr size_t kRow = kBoxHeight + 20;

struct Node {
  size_t x = 1;
  size_t y = 1;
  std::string style;
  Strings lines;  // The first is its title.
  Strings details;
};

Node input_node(const Accounts& accounts) {
  uint64_t bytes = 0;
  for (const Input* input : accounts.workspace.inputs()) bytes += input->stamp.size;
  return {
      .style = "inputs",
      .lines = {"inputs", many(accounts.workspace.inputs().size(), "file"), describe_size(bytes)}};
}

Node entry_node(const Accounts& accounts, const Entry& entry) {
  const Account& account = accounts.by_stage[entry.number];
  Node node{.style = account.jobs == 0 ? "fused" : cat('s', entry.number % 6),
            .lines = {cat(entry.number, ' ', entry.name), cat(entry.kind->name)}};
  if (account.jobs == 0) {
    node.lines.emplace_back("no jobs of its own");
  } else if (account.done < account.jobs) {
    node.lines.push_back(cat(grouped(account.done), " of ", many(account.jobs, "job"), " done"));
  } else {
    node.lines.push_back(cat(many(account.jobs, "job"), ", ", describe_time(account.elapsed)));
    node.lines.push_back((account.unparsed ? describe_size(account.counts.bytes)
                                           : many(account.counts.kept, "record")) +
                         " in");
  }
  for (const Options* options : {&entry.parameters, &entry.reading}) {
    for (const auto& [name, value] : options->items()) {
      if (name != "name" && name != "file") node.details.push_back(cat(name, ": ", value));
    }
  }
  return node;
}

std::string draw_box(const Node& node) {
  Strings tip = {escaped(node.lines[0])};
  for (const auto& detail : node.details) tip.push_back(escaped(detail));
  std::string markup =
      element("title", "", join(tip, "\n")) +
      element("rect", cat("width=", kBoxWidth, " height=", kBoxHeight, " rx=8"), "");
  for (size_t i = 0; i < node.lines.size(); ++i) {
    markup += element("text", cat("x=12 y=", 21 + 17 * i, i == 0 ? " class=name" : ""),
                      escaped(shortened(node.lines[i], i == 0 ? 17 : 25)));
  }
  return element(
      "g", cat("class='node ", node.style, "' transform='translate(", node.x, ' ', node.y, ")'"),
      markup);
}

std::string draw_arrow(const Node& from, const Node& to) {
  const size_t y = to.y + kBoxHeight / 2;
  return element("path",
                 cat("class=edge d='M", from.x + kBoxWidth, ' ', from.y + kBoxHeight / 2, "h14V", y,
                     'H', to.x - 2, "m-6 -5l6 5l-6 5'"),
                 "");
}

}  // namespace

// An entry stands to the right of the one that it reads. The first to read one shares its row, and
// each other starts a new row below all that follows the first.
std::string pipeline_graph(const Accounts& accounts) {
  const auto& entries = accounts.workspace.pipeline.entries;
  std::vector<Node> nodes = {input_node(accounts)};
  for (const Entry& entry : entries) nodes.push_back(entry_node(accounts, entry));
  std::vector<size_t> rows(nodes.size());  // That an entry and its followers take.
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    rows[entry->from] += rows[entry->number] = std::max<size_t>(rows[entry->number], 1);

  std::vector<size_t> taken(nodes.size());
  std::string markup = draw_box(nodes[0]);
  size_t width = 0;
  for (const Entry& entry : entries) {
    Node& node = nodes[entry.number];
    node.x = nodes[entry.from].x + kColumn;
    node.y = nodes[entry.from].y + taken[entry.from] * kRow;
    taken[entry.from] += rows[entry.number];
    width = std::max(width, node.x + kBoxWidth + 1);
    markup += draw_arrow(nodes[entry.from], node) + draw_box(node) + '\n';
  }
  const size_t height = (rows[0] - 1) * kRow + kBoxHeight + 2;
  return element("svg",
                 cat("role=img aria-label='The pipeline' viewBox='0 0 ", width, ' ', height,
                     "' style='max-width:", width, "px;min-width:", width * 2 / 3, "px'"),
                 markup);
}

}  // namespace rp
