#include "cli/filter.h"
#include "ops/match.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-match",
      .summary = "find the file, or the value of a field, that scores highest",
      .operands = "-k FIELD [FILE...]",
      .details =
          "Writes one line, {\"key\":…,\"score\":…}. A tie goes to the key that sorts first.",
      .examples = {{"the file with the highest sum of scores",
                    "rp-match -k score events.jsonl more.jsonl"},
                   {"the user with the highest mean",
                    "rp-match -k score --by user --find mean events.jsonl"}},
      .options = {{"key", 'k', Arity::kOne, "FIELD", "score by FIELD"},
                  {"by", 0, Arity::kOne, "FIELD",
                   "the candidates are the values of FIELD, not the files"},
                  {"find", 0, Arity::kOne, "HOW", "sum (the default), count, max or mean"},
                  {"partial", 0, Arity::kFlag, "", "write a binary partial result, for --merge"},
                  {"merge", 0, Arity::kFlag, "", "read partial results of the same options"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::match(filter.reader(), filter.options, filter.output());
  });
}
