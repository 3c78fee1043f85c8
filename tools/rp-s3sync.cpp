#include "cli/command.h"
#include "cloud/commands.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-s3sync",
      .summary = "mirror a pipeline's stage files in S3, and run it on Lambda",
      .operands = "push|pull|status|deploy|undeploy|run [s3://BUCKET/PREFIX]",
      .details =
          "Works in a pipeline's directory; the default place is the pipeline's `bucket`. push, "
          "pull and status mirror the stage files, the inputs and the pipeline. deploy and "
          "undeploy make and remove its Lambda functions. run pushes what is missing, runs the "
          "remaining jobs on Lambda, and pulls the result. Credentials come from where the AWS "
          "CLI takes them.",
      .examples = {{"share what make has done", "rp-s3sync push s3://my-bucket/logs"},
                   {"go on from there, in an empty directory",
                    "rp-s3sync pull s3://my-bucket/logs && make"},
                   {"run on Lambda", "rp-s3sync deploy && rp-s3sync run"}},
      .options =
          {
              {"dry-run", 'n', Arity::kFlag, "", "print what would be done, and change nothing"},
              {"no-inputs", 0, Arity::kFlag, "",
               "leave out stage 0: inputs, pipeline and applications"},
              {"delete", 0, Arity::kFlag, "",
               "push, pull: delete what the other side lacks, except local inputs"},
              {"verify", 0, Arity::kFlag, "", "push: read every object, and replace the damaged"},
              {"overwrite", 0, Arity::kFlag, "",
               "pull: replace inputs that differ from the bucket's"},
              {"patience", 0, Arity::kOne, "SECONDS",
               "run: start a lost job again after this long (default 20)"},
              {"pipeline", 'f', Arity::kOne, "FILE", "the pipeline (default pipeline.json)"},
              {"data", 0, Arity::kOne, "PATH", "as DATA= for make"},
              {"result", 0, Arity::kOne, "PATH", "as RESULT= for make"},
              {"work", 0, Arity::kOne, "DIR", "as WORK= for make"},
              {"profile", 0, Arity::kOne, "NAME", "use this profile of the AWS CLI"},
              {"region", 0, Arity::kOne, "NAME", "the bucket's region"},
              {"endpoint-url", 0, Arity::kOne, "URL", "use this server instead of AWS"},
              {"jobs", 'j', Arity::kOne, "N", "make N transfers at once (default 16)"},
              {"part-size", 0, Arity::kOne, "SIZE",
               "move larger files in parts of SIZE (default 32M)"},
          },
  };
  return rp::run_command(command, argc, argv, [](rp::Arguments& arguments) {
    rp::cloud::run_cloud_command(arguments.operands, arguments.options);
    return 0;
  });
}
