// The text of --help.
#pragma once

#include "cli/command.h"

namespace rp {

inline bool takes_next_word(const OptionSpec& spec) {
  return spec.arity == Arity::kOne || spec.arity == Arity::kMany;
}

// The command's own, the shared ones, and those of every command.
OptionSpecs all_options(const Command& command);

std::string help_text(const Command& command);

}  // namespace rp
