#include "cli/command.h"
#include "cloud/lambda/runtime.h"

int main(int argc, char** argv) {
  const rp::Command command = {
      .name = "rp-lambda",
      .summary = "run a pipeline's jobs inside an AWS Lambda function",
      .details =
          "`rp-s3sync deploy` packs this command, and Lambda starts it. It takes events from the "
          "Runtime API, and works in the bucket and prefix that $RP_PLACE names.",
      .examples = {{"what the package's bootstrap runs", "rp-lambda"}},
  };
  return rp::run_command(command, argc, argv,
                         [](rp::Arguments&) -> int { rp::cloud::serve_lambda(); });
}
