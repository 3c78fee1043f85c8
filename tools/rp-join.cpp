#include "cli/filter.h"
#include "ops/join.h"

int main(int argc, char** argv) {
  using rp::Arity;
  rp::Command command = {
      .name = "rp-join",
      .summary = "add the fields of matching rows from a lookup file",
      .operands = "--with FILE -k FIELD[=THEIRS] [FILE...]",
      .details =
          "Writes one JSON line for each match, in the order of the input. A record's own fields "
          "win over those of the lookup file. A null or missing key matches nothing, and the "
          "number of records that matched nothing is reported. Neither side need be sorted.",
      .examples = {{"each event with its user's plan",
                    "rp-join --with users.csv -k user=id events.jsonl"}},
      .options = {{"with", 'w', Arity::kOne, "FILE", "the lookup file"},
                  {"key", 'k', Arity::kMany, "FIELD[=THEIRS]",
                   "match FIELD with the lookup's field THEIRS, or of the same name"},
                  {"as-text", 0, Arity::kFlag, "", "compare keys as text, so that 7 matches \"7\""},
                  {"left", 0, Arity::kFlag, "", "also write the records that match nothing"},
                  {"anti", 0, Arity::kFlag, "", "write only the records that match nothing"}},
  };
  for (const auto& spec : rp::lookup_options()) command.options.push_back(spec);
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    rp::check_join(filter.options);
    const rp::Strings& inputs = filter.operands;
    const bool reads_stdin = std::ranges::count(inputs, "-") > 0 ||
                             (inputs.empty() && filter.options.text("files-from", "-") == "-");
    if (reads_stdin && filter.options.text("with") == "-") {
      throw rp::UsageError("the lookup file and the input cannot both be standard input");
    }
    rp::Lookup lookup(filter.options);
    if (!lookup.names()) filter.options.add("parse");
    filter.options.add("objects");
    rp::join(filter.reader(), lookup, filter.options, filter.output());
  });
}
