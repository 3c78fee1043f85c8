#include "make/make_call.h"

#include <algorithm>

#include "base/parallel.h"
#include "io/process.h"

namespace rp {
namespace {

bool has_flag(char letter) { return MakeCall::letters().find(letter) != std::string::npos; }

}  // namespace

std::string MakeCall::letters() {
  const std::string first = split(environment("MAKEFLAGS"), ' ')[0];
  return first.starts_with('-') ? "" : first;
}

std::string MakeCall::variable(std::string_view name) {
  return name == "FORCE" && has_flag('B') ? "1" : environment(cat("RP_", name));
}

Strings MakeCall::variables_to_unset() {
  return {"RP_PIPELINE", "RP_DATA",   "RP_RESULT", "RP_WORK", "RP_FORCE",
          "RP_STAGE",    "RP_LAUNCH", "RP_JOBS",   "RP_MAKE"};
}

MakeCall MakeCall::from_environment() {
  MakeCall call{.program = "make"};
  const auto take = [](std::string_view name, std::string& value) {
    if (!variable(name).empty()) value = variable(name);
  };
  take("MAKE", call.program);
  take("PIPELINE", call.variables.pipeline);
  take("DATA", call.variables.data);
  take("RESULT", call.variables.result);
  take("WORK", call.variables.work);

  call.dry_run = has_flag('n');
  call.question = has_flag('q');
  call.touch = has_flag('t');
  call.silent = has_flag('s');
  for (const std::string_view word : split(environment("MAKEFLAGS"), ' ')) {
    if (word == "--") break;
    if (!word.starts_with("-j")) continue;
    call.variables.threads =
        std::clamp<size_t>(parse_count(word.substr(2)).value_or(SIZE_MAX), 1, usable_cores());
  }
  return call;
}

}  // namespace rp
