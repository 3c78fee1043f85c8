#include "cli/filter.h"
#include "ops/top.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-top",
      .summary = "keep the records with the highest values",
      .operands = "-k FIELD [FILE...]",
      .details =
          "Records come out best first, with their own bytes. Ties go to the earlier record. Text "
          "never outranks a number, and null and missing come last.",
      .examples = {{"the three highest scores", "rp-top -k score -n 3 events.jsonl"},
                   {"each user's smallest transfer",
                    "rp-top -k bytes -n 1 --lowest --by user events.jsonl"}},
      .options = {{"key", 'k', Arity::kMany, "FIELD", "rank by FIELD; further keys break ties"},
                  {"number", 'n', Arity::kOne, "N", "keep N records (default 10)"},
                  {"by", 0, Arity::kMany, "FIELD", "keep N for each value of FIELD"},
                  {"lowest", 0, Arity::kFlag, "", "keep the lowest instead"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::top(filter.reader(), filter.options, filter.records());
  });
}
