// A command's definition, from which its parsing and its help follow.
#pragma once

#include <functional>

#include "base/options.h"

namespace rp {

struct Arguments {
  Options options;
  Strings operands;
  size_t before_dashes = 0;  // How many of them came before a "--".
};

struct Example {
  std::string_view what;
  std::string_view command;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view operands;  // As the usage line shows them.
  std::string_view details;
  std::vector<Example> examples;
  OptionSpecs options;
  OptionSpecs shared_options;  // Listed after its own.
};

// Parses the command line, answers --help and --version, calls `body`, and turns what it throws
// into a message and an exit code: 1 for bad data or I/O, 2 for a usage error.
int run_command(const Command& command, int argc, char** argv,
                const std::function<int(Arguments&)>& body);

}  // namespace rp
