#include "cli/filter.h"
#include "ops/uniq.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-uniq",
      .summary = "keep one record for each key",
      .operands = "-k FIELD [FILE...]",
      .details =
          "The input need not be sorted. Records come out in its order, with their own bytes. Null "
          "and missing are one key.",
      .examples = {{"each user's first event", "rp-uniq -k user events.jsonl"},
                   {"and their last in each country",
                    "rp-uniq --last -k user,geo.country events.jsonl"}},
      .options = {{"key", 'k', Arity::kMany, "FIELD", "records with equal FIELDs are repeats"},
                  {"last", 0, Arity::kFlag, "", "keep the last of each key instead of the first"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::uniq(filter.reader(), filter.options, filter.records());
  });
}
