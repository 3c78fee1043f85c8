#include "cli/filter.h"
#include "ops/xform.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-xform",
      .summary = "compute, rename and choose fields",
      .operands = "[FILE...]",
      .details =
          "Writes JSON lines. First comes each --set, then each --rename, then --fields or --drop; "
          "every step sees what those before it did. Expressions are those of rp-grep.",
      .examples = {{"sizes in KiB", "rp-xform --set 'kb=bytes/1024' --fields id,kb events.jsonl"},
                   {"a flatter record",
                    "rp-xform --rename geo.country=country --drop tags,time events.jsonl"}},
      .options = {{"set", 's', Arity::kMany, "NAME=EXPR", "add or replace the field NAME"},
                  {"rename", 'r', Arity::kMany, "OLD=NEW", "give a field another name"},
                  {"fields", 'f', Arity::kMany, "A,B", "keep only these fields, in this order"},
                  {"drop", 0, Arity::kMany, "A,B", "keep all but these fields"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (!filter.options.has("fields")) filter.options.add_all({{"parse", ""}, {"objects", ""}});
    rp::xform(filter.reader(), filter.options, filter.output());
  });
}
