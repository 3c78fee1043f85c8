#include "cli/filter.h"
#include "ops/collate.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-collate",
      .summary = "group records by key, and aggregate each group",
      .operands = "[FILE...]",
      .details =
          "Writes one JSON line for each key, in the order of the keys. Without a key, all records "
          "are one group.\n"
          "The aggregators are count[,FIELD], sum,FIELD, min,FIELD, max,FIELD, avg,FIELD, "
          "first,FIELD, last,FIELD, dcount,FIELD, stddev,FIELD and perc,PERCENT,FIELD. They pass "
          "over null and missing values. Sums and percentiles are exact.",
      .examples = {{"gives user, count and sum_bytes",
                    "rp-collate -k user -a count -a sum,bytes events.jsonl"},
                   {"a named aggregate",
                    "rp-collate -k geo.country -a p95=perc,95,bytes events.jsonl"}},
      .options = {{"key", 'k', Arity::kMany, "FIELD",
                   "group by FIELD; FIELD=- orders it descending"},
                  {"aggregate", 'a', Arity::kMany, "[NAME=]AGG",
                   "compute AGG for each group (default: count)"},
                  {"partial", 0, Arity::kFlag, "", "write a binary partial result, for --merge"},
                  {"merge", 0, Arity::kFlag, "",
                   "read partial results of the same keys and aggregates"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::collate(filter.reader(), filter.options, filter.output());
  });
}
