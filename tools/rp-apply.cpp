#include "cli/filter.h"
#include "io/process.h"
#include "ops/apply.h"

namespace {

rp::Application application_of(rp::Filter& filter) {
  rp::Application application{.command = filter.take_operands_after_dashes()};
  const rp::Options& options = filter.options;
  if ((application.command.empty() ? 0 : 1) + options.all("command").size() +
          options.all("application").size() !=
      1) {
    throw rp::UsageError("give one program: after --, or with --command or --application");
  }
  if (const auto text = options.find("command")) application.command = rp::shell_command(*text);
  if (const auto path = options.find("application")) application.command = {*path};
  if (const auto list = options.find("job")) {
    application.scratch = rp::JobFiles{*list}.beside("scratch");
    application.errors_path = rp::JobFiles{*list}.beside("stderr");
  }
  return application;
}

}  // namespace

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-apply",
      .summary = "run a program on one chunk of a file",
      .operands = "[FILE] -- PROGRAM [ARGUMENT...]",
      .details =
          "The program gets the chunk, as a valid file of its format, on stdin and as the file "
          "$RP_INPUT; $RP_SOURCE is the input's name. It runs in a scratch directory, and is not "
          "started on an empty chunk. Its output is written only if it succeeds.",
      .examples = {{"count the lines of the second half",
                    "rp-apply --part 2/2 events.jsonl -- wc -l"}},
      .options = {{"command", 'c', Arity::kOne, "TEXT", "run this shell command"},
                  {"application", 0, Arity::kOne, "PATH", "run this program"},
                  {"param", 0, Arity::kMany, "NAME=VALUE", "set $RP_PARAM_<NAME>"},
                  {"path", 0, Arity::kMany, "NAME=PATH",
                   "set $RP_PARAM_<NAME> to PATH, made absolute"},
                  {"depends", 0, Arity::kMany, "PATH",
                   "add PATH, made absolute, as a line of $RP_PARAM_DEPENDS"},
                  {"choose", 0, Arity::kMany, "NAME=DIR",
                   "set $RP_PARAM_<NAME> to the item of DIR that --winner names"},
                  {"winner", 0, Arity::kMany, "FILE", "the output of rp-match, for --choose"},
                  {"output-file", 0, Arity::kOne, "NAME",
                   "the output is the file NAME that the program writes, not its stdout"},
                  {"timeout", 0, Arity::kOne, "SECONDS",
                   "end the program and its process group after this long"},
                  {"retries", 0, Arity::kOne, "N", "try N more times after a failure"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    const rp::Application application = application_of(filter);
    rp::apply(filter.reader(), filter.options, application, filter.output(rp::kRaw));
  });
}
