// How the user called `make`, as the generated Makefile passes it on.
#pragma once

#include "make/workspace.h"

namespace rp {

struct MakeCall {
  Variables variables;
  std::string program;    // The make that is running.
  bool dry_run = false;   // -n
  bool question = false;  // -q
  bool touch = false;     // -t
  bool silent = false;    // -s

  static MakeCall from_environment();
  // The flags that have a single letter and no value, such as "ks".
  static std::string letters();
  // The value of a variable from make's command line, such as "FORCE"; empty if it has none.
  // make -B stands for FORCE=1.
  static std::string variable(std::string_view name);
  // For Launch::environment: keeps those variables from a pipeline that an application runs.
  static Strings variables_to_unset();
};

}  // namespace rp
