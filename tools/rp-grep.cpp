#include "cli/filter.h"
#include "ops/copy.h"

int main(int argc, char** argv) {
  const rp::Command command = {
      .name = "rp-grep",
      .summary = "keep the records for which an expression is true",
      .operands = "EXPR [FILE...]",
      .details =
          "Records come out in order, with their own bytes. No match is a success.\n"
          "Expressions have fields (geo.country, tags[0], `Order Total`), literals, "
          "== != < <= > >= =~ !~ && || !, + - * / %, and the functions if, coalesce, substr, sub, "
          "lower, upper, length, number, strptime and strftime.",
      .examples = {{"server errors under /api/",
                    R"(rp-grep --format apache 'status >= 500 && path =~ "^/api/"' access.log)"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (!filter.operands.empty()) {
      filter.options.add("where", filter.operands.front());
      filter.operands.erase(filter.operands.begin());
    }
    if (!filter.options.has("where")) throw rp::UsageError("an expression is required; see --help");
    rp::copy_records(filter.reader(), filter.records());
  });
}
