#include "cli/filter.h"
#include "ops/show.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-show",
      .summary = "show records as a table, a bar chart, CSV or TSV",
      .operands = "[FILE...]",
      .details =
          "The columns are the fields of all records, in order of first appearance. In CSV and "
          "TSV, "
          "text that a spreadsheet would run as a formula gets an apostrophe in front.",
      .examples = {{"a bar chart", "rp-collate -k user events.jsonl | rp-show --bar count"},
                   {"for a spreadsheet",
                    "rp-show --csv --fields user,geo.country -o users.csv events.jsonl"}},
      .options = {{"fields", 'f', Arity::kMany, "A,B", "show these fields, in this order"},
                  {"bar", 0, Arity::kOne, "FIELD", "draw a bar for FIELD after each row"},
                  {"csv", 0, Arity::kFlag, "", "write CSV"},
                  {"tsv", 0, Arity::kFlag, "", "write tab-separated values"},
                  {"json", 0, Arity::kFlag, "", "write one JSON array"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (!filter.options.has("fields")) filter.options.add("parse");
    rp::choose_style(filter.options);
    rp::show(filter.reader(), filter.options, filter.output(rp::kRaw));
  });
}
