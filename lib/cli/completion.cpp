#include <algorithm>

#include "base/escape.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "io/process.h"

namespace rp {
namespace {

// What can follow an option, as far as its definition tells.
struct Candidates {
  bool files = false;
  bool directories = false;
  Strings words;
};

// A value is named FILE or LIST, or "a|b"; or else the help starts with "one of a, b".
Candidates candidates_for(const OptionSpec& spec) {
  constexpr std::string_view kOneOf = "one of ";
  Candidates found{spec.value == "FILE" || spec.value == "LIST", spec.name == "dir"};
  if (spec.value.find('|') != std::string_view::npos) found.words = split(spec.value, '|');
  if (spec.help.starts_with(kOneOf)) {
    const std::string_view list = spec.help.substr(kOneOf.size());
    for (const auto& word : split(list.substr(0, list.find_first_of("(;")), ',')) {
      found.words.emplace_back(trim(word));
    }
  }
  return found;
}

// The words, such as "push|pull", that the first operand is one of.
Strings subcommands_of(const Command& command) {
  const std::string_view first = command.operands.substr(0, command.operands.find(' '));
  return first.find('|') == std::string_view::npos ? Strings() : split(first, '|');
}

std::string bash_reply(const Strings& words) {
  return cat("mapfile -t COMPREPLY < <(compgen -W ", shell_quoted(join(words, " ")),
             " -- \"$word\")");
}

std::string zsh_escaped(std::string_view text) { return backslashed(text, "\\[]:"); }

std::string zsh_value(const OptionSpec& spec) {
  if (spec.arity == Arity::kFlag) return "";
  const Candidates found = candidates_for(spec);
  std::string action = found.words.empty() ? " " : cat('(', join(found.words, " "), ')');
  if (found.files) action = "_files";
  if (found.directories) action = "_files -/";
  return cat(spec.arity == Arity::kOptional ? "::" : ":", zsh_escaped(spec.value), ':', action);
}

}  // namespace

// Bash itself lists files when the reply is empty and the option `default` is on.
std::string bash_completion(const Command& command) {
  std::string function = cat('_', command.name);
  std::ranges::replace(function, '-', '_');
  std::string out = cat("# bash completion for ", command.name, '\n', function, R"(() {
  local word=$2 option=$3
  COMPREPLY=()
  [[ $word == = ]] && word= option=${COMP_WORDS[COMP_CWORD - 1]}
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  case $option in
)");
  Strings names;
  for (const OptionSpec& spec : all_options(command)) {
    names.push_back(cat("--", spec.name));
    if (!takes_next_word(spec)) continue;
    const Candidates found = candidates_for(spec);
    std::string action = "compopt +o default";
    if (!found.words.empty()) action += "; " + bash_reply(found.words);
    if (found.directories) action += " -o dirnames";
    out += cat("    ", spec.letter != 0 ? cat('-', spec.letter, " | ") : "", names.back(), ") ",
               found.files ? "" : action + "; ", "return ;;\n");
  }
  out += cat("  esac\n  if [[ $word == -* ]]; then\n    ", bash_reply(names), '\n');
  if (const Strings words = subcommands_of(command); !words.empty()) {
    out += cat("  elif ((COMP_CWORD == 1)); then\n    ", bash_reply(words), '\n');
  }
  return cat(out, "  fi\n}\ncomplete -o default -F ", function, ' ', command.name, '\n');
}

std::string zsh_completion(const Command& command) {
  Strings specs;
  for (const OptionSpec& spec : all_options(command)) {
    const std::string_view repeats = spec.arity == Arity::kMany ? "*" : "";
    const std::string rest = cat('[', zsh_escaped(spec.help), ']', zsh_value(spec));
    const bool word = takes_next_word(spec);
    if (spec.letter != 0) specs.push_back(cat(repeats, '-', spec.letter, word ? "+" : "", rest));
    specs.push_back(cat(repeats, "--", spec.name, word ? "=" : "",
                        spec.arity == Arity::kOptional ? "=-" : "", rest));
  }
  if (const Strings words = subcommands_of(command); !words.empty()) {
    specs.push_back(cat("1:command:(", join(words, " "), ')'));
  }
  specs.emplace_back("*:file:_files");
  for (auto& spec : specs) spec = shell_quoted(spec);
  return cat("#compdef ", command.name, "\n_arguments -s -S \\\n  ", join(specs, " \\\n  "), '\n');
}

}  // namespace rp
