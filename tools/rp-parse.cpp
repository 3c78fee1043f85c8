#include "cli/filter.h"
#include "ops/copy.h"

int main(int argc, char** argv) {
  const rp::Command command = {
      .name = "rp-parse",
      .summary = "turn records of any format into JSON lines",
      .operands = "[FILE...]",
      .details = "JSON lines are checked in full and passed through as they are.",
      .examples = {{"an access log", "rp-parse --format apache access.log"},
                   {"any log, by named groups",
                    R"(rp-parse --regex '^(?<host>\S+) .*" (?<status>\d{3}) ' access.log)"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    filter.options.add("parse");
    rp::copy_records(filter.reader(), filter.output());
  });
}
