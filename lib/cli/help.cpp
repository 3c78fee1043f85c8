#include "cli/help.h"

namespace rp {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kHelpColumn = 26;

const OptionSpecs kStandardOptions = {
    {"help", 'h', Arity::kFlag, "", "show this help"},
    {"version", 0, Arity::kFlag, "", "show the version"},
    {"describe", 0, Arity::kOne, "man|bash|zsh", "print the man page, or a shell's completion"},
};

// Fills `text` into lines that are indented by `indent`, the first of which starts with `line`.
std::string wrap(std::string line, size_t indent, std::string_view text) {
  std::string out;
  for (const auto& word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth)
      out += std::exchange(line, "") + '\n';
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  return out + line + '\n';
}

std::string describe(const OptionSpecs& specs) {
  std::string out;
  for (const OptionSpec& spec : specs) {
    std::string name =
        cat("  ", spec.letter != 0 ? cat('-', spec.letter, ", ") : "    ", "--", spec.name);
    if (spec.arity == Arity::kOptional) name += cat("[=", spec.value, ']');
    if (takes_next_word(spec)) name += cat(' ', spec.value);
    if (name.size() + 2 > kHelpColumn) out += std::exchange(name, "") + '\n';
    out += wrap(name, kHelpColumn, spec.help);
  }
  return out;
}

}  // namespace

OptionSpecs all_options(const Command& command) {
  OptionSpecs all = command.options;
  all.insert(all.end(), command.shared_options.begin(), command.shared_options.end());
  all.insert(all.end(), kStandardOptions.begin(), kStandardOptions.end());
  return all;
}

std::string help_text(const Command& command) {
  std::string out = cat(command.name, ": ", command.summary, "\n\nUsage: ", command.name,
                        " [OPTIONS] ", command.operands, "\n\n");
  for (const auto& paragraph : split(command.details, '\n')) out += wrap("", 0, paragraph) + '\n';
  out += command.examples.size() == 1 ? "Example:\n" : "Examples:\n";
  for (const Example& example : command.examples)
    out += cat("  # ", example.what, "\n  ", example.command, '\n');
  out += cat("\nOptions:\n", describe(command.options), describe(kStandardOptions));
  if (!command.shared_options.empty())
    out += "\nOptions of every filter:\n" + describe(command.shared_options);
  return out;
}

}  // namespace rp
