#include "base/error.h"
#include "base/report.h"
#include "base/utf8.h"
#include "cli/command.h"
#include "io/file.h"
#include "make/goals.h"
#include "make/makefile.h"
#include "plan/pipeline.h"
#include "plan/schema.h"
#include "plan/starter.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-gen",
      .summary = "turn a pipeline file into a Makefile",
      .operands = "[PIPELINE | --init [DIR]]",
      .details =
          "Checks PIPELINE (default pipeline.json) and writes a Makefile beside it. From then on "
          "`make -j8` is all: it notices edits to the pipeline and to the data.",
      .examples = {{"once, and then after any change just make",
                    "rp-gen pipeline.json && make -j8"},
                   {"start from the files in a directory", "rp-gen --init data && make -j8"}},
      .options =
          {{"init", 0, Arity::kFlag, "",
            "first write a pipeline.json here for the files in DIR (default: data, or else .)"},
           {"schema", 0, Arity::kFlag, "", "print a JSON Schema for pipeline files"},
           {"plan", 0, Arity::kFlag, "",
            "print the rules of every job, as a Makefile that runs by itself"},
           {"make", 0, Arity::kOne, "GOAL", "carry out a goal; the generated Makefile calls this"}},
  };
  return rp::run_command(command, argc, argv, [](rp::Arguments& arguments) {
    if (const auto goal = arguments.options.find("make")) return rp::run_goal(*goal);
    if (arguments.options.has("schema")) {
      rp::print(rp::pipeline_schema());
      return 0;
    }
    if (arguments.operands.size() > 1) throw rp::UsageError("give one pipeline file or directory");
    std::string path = arguments.operands.empty() ? "." : arguments.operands[0];
    if (arguments.options.has("init")) {
      if (arguments.operands.empty() && rp::is_directory("data")) path = "data";
      const std::string data = std::exchange(path, "pipeline.json");
      rp::write_starter(path, data);
      rp::print("Wrote ", path, " for the files in ", rp::printable(data), '\n');
    }
    if (rp::is_directory(path)) path = rp::join_path(path, "pipeline.json");
    if (arguments.options.has("plan")) {
      rp::print_plan(path);
    } else {
      rp::Pipeline::load(path);
      rp::print("Wrote ", rp::printable(rp::write_makefile(path)), "; now run make -j8 there.\n");
    }
    return 0;
  });
}
