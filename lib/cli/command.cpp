#include "cli/command.h"

#include <sys/resource.h>

#include <csignal>

#define CXXOPTS_NO_REGEX  // Compiling its regular expressions would double a short job's time.
#include <cxxopts.hpp>

#include "base/error.h"
#include "base/report.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace rp {
namespace {

// cxxopts hands a flag the value given after '='; these tell that from none.
constexpr std::string_view kNoValue = "\x01";

const OptionSpec* find_spec(const OptionSpecs& specs, std::string_view name) {
  const auto found =
      std::find_if(specs.begin(), specs.end(), [&](const auto& s) { return s.name == name; });
  return found == specs.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unknown(const OptionSpecs& specs, std::string_view word) {
  Strings names;
  for (const OptionSpec& spec : specs) names.push_back(cat("--", spec.name));
  word = word.substr(0, word.find('='));
  throw UsageError("unknown option '", word, "'",
                   word.starts_with("--") ? suggestion(word, names) : "");
}

Arguments parse(const OptionSpecs& specs, int argc, char** argv) {
  cxxopts::Options parser("");
  parser.allow_unrecognised_options();
  for (const OptionSpec& spec : specs) {
    const auto value = cxxopts::value<std::string>();
    if (spec.arity == Arity::kFlag || spec.arity == Arity::kOptional)
      value->implicit_value(std::string(kNoValue));
    parser.add_option("", spec.letter != 0 ? cat(spec.letter) : "", std::string(spec.name), "",
                      value, "");
  }
  char** const dashes = std::find(argv + 1, argv + argc, std::string_view("--"));
  const cxxopts::ParseResult result = parser.parse(static_cast<int>(dashes - argv), argv);

  Arguments arguments;
  for (const auto& given : result.arguments()) {
    if (given.value() != kNoValue && find_spec(specs, given.key())->arity == Arity::kFlag) {
      throw UsageError("--", given.key(), " takes no value");
    }
    arguments.options.add(given.key(), given.value() == kNoValue ? "" : given.value());
  }
  for (const auto& word : result.unmatched()) {
    if (word.size() > 1 && word[0] == '-') refuse_unknown(specs, word);
    arguments.operands.push_back(word);
  }
  arguments.before_dashes = arguments.operands.size();
  if (dashes != argv + argc)
    arguments.operands.insert(arguments.operands.end(), dashes + 1, argv + argc);
  return arguments;
}

// Merges hold a descriptor for each input, and a full disk should be an error and not a signal.
void prepare_process() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8192));
    setrlimit(RLIMIT_NOFILE, &files);
  }
  std::signal(SIGXFSZ, [](int) {});
  std::signal(SIGPIPE, SIG_DFL);
}

}  // namespace

int run_command(const Command& command, int argc, char** argv,
                const std::function<int(Arguments&)>& body) {
  prepare_process();
  try {
    Arguments arguments = parse(all_options(command), argc, argv);
    if (arguments.options.has("help")) {
      print(help_text(command));
      return 0;
    }
    if (arguments.options.has("version")) {
      print(command.name, " (Ripplemake) ", RP_VERSION, '\n');
      return 0;
    }
    if (arguments.options.has("describe")) {
      const std::string form = arguments.options.choice("describe", {"man", "bash", "zsh"}, "");
      print((form == "man"    ? man_page
             : form == "bash" ? bash_completion
                              : zsh_completion)(command));
      return 0;
    }
    return body(arguments);
  } catch (const UsageError& error) {
    report(error.what());
    return 2;
  } catch (const cxxopts::exceptions::exception& error) {
    report(error.what(), "; see ", command.name, " --help");
    return 2;
  } catch (const std::bad_alloc&) {
    report("out of memory; a smaller --memory or fewer threads (-j) need less");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return 1;
}

}  // namespace rp
