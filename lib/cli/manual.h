// A command's man page and shell completion, made from its definition.
#pragma once

#include "cli/command.h"

namespace rp {

std::string man_page(const Command& command);
std::string bash_completion(const Command& command);
std::string zsh_completion(const Command& command);

}  // namespace rp
