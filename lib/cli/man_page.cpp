#include "base/escape.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace rp {
namespace {

// Text that troff prints as it is, so that it can be pasted into a shell.
std::string literal(std::string_view text) {
  constexpr std::string_view kSpecial = "\\-'`^~\"";
  constexpr std::string_view kSpelled[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                           "\\(ha", "\\(ti", "\\(dq"};
  return cat(text.starts_with('.') ? "\\&" : "",
             escape_each(text, kSpecial, [&](char c) { return kSpelled[kSpecial.find(c)]; }));
}

std::string bold(std::string_view text) { return cat("\\fB", literal(text), "\\fR"); }

std::string section(std::string_view title, const OptionSpecs& specs) {
  std::string out = specs.empty() ? "" : cat(".SH ", title, '\n');
  for (const OptionSpec& spec : specs) {
    const std::string value = cat("\\fI", literal(spec.value), "\\fR");
    out += cat(".TP\n", spec.letter != 0 ? bold(cat('-', spec.letter)) + ", " : "",
               bold(cat("--", spec.name)));
    if (spec.arity == Arity::kOptional) out += cat("[=", value, ']');
    if (takes_next_word(spec)) out += ' ' + value;
    out +=
        cat('\n', literal(spec.help), spec.arity == Arity::kMany ? " (may be repeated)\n" : "\n");
  }
  return out;
}

}  // namespace

std::string man_page(const Command& command) {
  std::string out =
      cat(".\\\" -*- coding: UTF-8 -*-\n.TH ", literal(command.name), " 1 \"\" \"Ripplemake ",
          RP_VERSION, "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n", command.name, " \\- ",
          literal(command.summary), "\n.SH SYNOPSIS\n", bold(command.name), " [OPTIONS] ",
          literal(command.operands), "\n.SH DESCRIPTION\n");
  Strings paragraphs = split(command.details, '\n');
  for (auto& paragraph : paragraphs) paragraph = literal(paragraph) + '\n';
  out += join(paragraphs, ".PP\n");
  Command own = command;
  own.shared_options.clear();
  out += section("OPTIONS", all_options(own));
  out += section("OPTIONS OF EVERY FILTER", command.shared_options);
  out += ".SH EXIT STATUS\n0 is success, 1 a data or I/O failure, and 2 a usage error.\n";
  out += ".SH EXAMPLES\n";
  for (const Example& example : command.examples) {
    out += cat(".EX\n# ", literal(example.what), '\n', literal(example.command), "\n.EE\n.PP\n");
  }
  return out +
         "The full manual is in share/doc/ripplemake, under the prefix of the installation.\n";
}

}  // namespace rp
