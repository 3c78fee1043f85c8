#include "cli/filter.h"
#include "ops/pivot.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-pivot",
      .summary = "find the keys that cut records into bins of about equal size",
      .operands = "-k FIELD -n BINS [FILE...]",
      .details =
          "Writes a line for each bin, with its highest key and about how many records it holds, "
          "for rp-sort --pivots. The outer bins are open-ended, equal keys share a bin, and a bin "
          "may "
          "be empty.",
      .examples = {{"three sorted files",
                    "rp-pivot -k score -n 3 -o p.jsonl events.jsonl && rp-sort -k score --pivots "
                    "p.jsonl --dir bins events.jsonl"}},
      .options = {{"key", 'k', Arity::kMany, "FIELD", "the key, as for rp-sort"},
                  {"number", 'n', Arity::kOne, "BINS", "how many bins"},
                  {"merge", 0, Arity::kFlag, "",
                   "read the pivots of parts of the data, and write those of the whole"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::find_pivots(filter.reader(), filter.options, filter.output());
  });
}
