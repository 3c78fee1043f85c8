#include <algorithm>

#include "make/watch/charts.h"
#include "make/watch/html.h"
#include "make/watch/words.h"

namespace rp {
namespace {

constexpr size_t kBoxWidth = 164;
constexpr size_t kBoxHeight = 84;
constexpr size_t kColumn = kBoxWidth + 36;
constexpr size_t kRow = kBoxHeight + 24;
constexpr size_t kMargin = 18;
constexpr size_t kMostColumns = 5;  // A longer pipeline goes on below, like text.

struct Node {
  size_t column = 0;
  size_t row = 0;
  size_t x = 0;
  size_t y = 0;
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
    if (entry.kind == &kInitiate)
      node.lines.push_back("goes back to stage " + entry.parameters.text("input_key_prefix", "0"));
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
  const std::string back = to.x > from.x ? "" : cat('V', to.y - to.row * kRow - 12, "H1");
  return element("path",
                 cat("class=edge d='M", from.x + kBoxWidth, ' ', from.y + kBoxHeight / 2, "h14",
                     back, 'V', to.y + kBoxHeight / 2, 'H', to.x - 2, "m-6 -5l6 5l-6 5'"),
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
  for (const Entry& entry : entries) {
    nodes[entry.number].column = nodes[entry.from].column + 1;
    nodes[entry.number].row = nodes[entry.from].row + taken[entry.from];
    taken[entry.from] += rows[entry.number];
  }
  std::string markup;
  size_t width = 0;
  size_t height = 0;
  for (Node& node : nodes) {
    node.x = kMargin + node.column % kMostColumns * kColumn;
    node.y = 1 + (node.column / kMostColumns * rows[0] + node.row) * kRow;
    width = std::max(width, node.x + kBoxWidth + kMargin);
    height = std::max(height, node.y + kBoxHeight + 1);
    markup += draw_box(node) + '\n';
  }
  for (const Entry& entry : entries) markup += draw_arrow(nodes[entry.from], nodes[entry.number]);
  return element("svg",
                 cat("role=img aria-label='The pipeline' viewBox='0 0 ", width, ' ', height,
                     "' style='max-width:", width, "px;min-width:", width * 2 / 3, "px'"),
                 markup);
}

}  // namespace rp
