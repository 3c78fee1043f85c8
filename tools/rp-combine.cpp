#include "cli/filter.h"
#include "ops/copy.h"
#include "ops/sort.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-combine",
      .summary = "join files into one valid file of their format",
      .operands = "[FILE...]",
      .details =
          "Unlike cat, it checks the records, decompresses, and never glues two lines together.",
      .examples = {{"two files as one, compressed",
                    "rp-combine -o all.jsonl.zst events.jsonl more.jsonl"},
                   {"merge two sorted files",
                    "rp-sort -k score -o a.jsonl events.jsonl && rp-sort -k score more.jsonl | "
                    "rp-combine --sort -k score a.jsonl -"}},
      .options = {{"sort", 0, Arity::kFlag, "",
                   "merge inputs that are sorted by the key, and check that they are"},
                  {"key", 'k', Arity::kMany, "FIELD", "the key, as for rp-sort"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (filter.options.has("sort"))
      return rp::merge_sorted(filter.reader(), filter.options, filter.records());
    if (filter.options.has("key")) throw rp::UsageError("--key goes with --sort");
    rp::copy_records(filter.reader(), filter.records());
  });
}
