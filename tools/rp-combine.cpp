#include "cli/filter.h"
#include "ops/copy.h"

int main(int argc, char** argv) {
  const rp::Command command = {
      .name = "rp-combine",
      .summary = "join files into one valid file of their format",
      .operands = "[FILE...]",
      .details =
          "Unlike cat, it checks the records, decompresses, and never glues two lines together.",
      .examples = {{"two files as one, compressed",
                    "rp-combine -o all.jsonl.zst events.jsonl more.jsonl"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::copy_records(filter.reader(), filter.output());
  });
}
