#include "cli/filter.h"
#include "ops/sort.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-sort",
      .summary = "sort records, at any size",
      .operands = "-k FIELD [FILE...]",
      .details =
          "The sort is stable, and records keep their own bytes. Numbers come first, by exact "
          "value, "
          "then strings by their bytes; null and missing come last in both directions.\n"
          "After FIELD=, '-' sorts descending, 'n' reads strings as numbers and 'l' compares "
          "numbers as text.",
      .examples = {{"by country, then the highest score first",
                    "rp-sort -k geo.country -k score=-n events.jsonl"}},
      .options = {{"key", 'k', Arity::kMany, "FIELD", "sort by FIELD; further keys break ties"},
                  {"pivots", 0, Arity::kOne, "FILE",
                   "write one sorted file for each bin of FILE, from rp-pivot"},
                  {"dir", 0, Arity::kOne, "D", "with --pivots: write D/000001.ext, …"},
                  {"names", 0, Arity::kOne, "PATTERN",
                   "with --pivots: name the files so, with {n} for the bin"},
                  {"partial", 0, Arity::kFlag, "", "write a binary sorted run, for --merge"},
                  {"merge", 0, Arity::kFlag, "", "merge sorted runs of the same key and --format"},
                  {"bin", 0, Arity::kOne, "K/N",
                   "with --merge: write only the K-th of N ranges of keys"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (filter.options.has("pivots") || filter.options.has("dir")) {
      filter.list(rp::sort_into_bins(filter.reader(), filter.options));
    } else {
      rp::sort_records(filter.reader(), filter.options,
                       filter.options.has("merge") ? filter.output(rp::kRaw) : filter.records());
    }
  });
}
