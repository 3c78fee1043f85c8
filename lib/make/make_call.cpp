#include "make/make_call.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/parallel.h"

namespace rp {
namespace {

std::string environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace

std::string MakeCall::variable(std::string_view name) { return environment(cat("RP_", name)); }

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

  // The first word holds the single-letter flags; it is empty if there are none.
  const Strings words = split(environment("MAKEFLAGS"), ' ');
  const auto has = [&](char flag) {
    return !words[0].starts_with('-') && words[0].find(flag) != std::string::npos;
  };
  call.dry_run = has('n');
  call.question = has('q');
  call.touch = has('t');
  call.silent = has('s');
  for (const std::string_view word : words) {
    if (word == "--") break;
    if (!word.starts_with("-j")) continue;
    call.variables.threads =
        std::clamp<size_t>(parse_count(word.substr(2)).value_or(SIZE_MAX), 1, usable_cores());
  }
  return call;
}

}  // namespace rp
