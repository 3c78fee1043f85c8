#include "cli/command.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#define CXXOPTS_NO_REGEX  // Compiling its regular expressions would double a short job's time.
#include <cxxopts.hpp>

#include "base/error.h"
#include "base/report.h"
#include "base/size.h"
#include "cli/help.h"
#include "cli/manual.h"

namespace rp {
namespace {

// cxxopts hands a flag the value given after '='; this, which no argument can be, stands for none.
constexpr std::string_view kNoValue("\0", 1);

// The words before a "--" and after it. Without its regular expressions, cxxopts takes -kFIELD only
// if FIELD is all letters and digits, so such a value is made a word of its own.
std::pair<Strings, Strings> words_of(const OptionSpecs& specs, int argc, char** argv) {
  Strings words = {""};
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--") return {words, {argv + i + 1, argv + argc}};
    const bool is_long = word.starts_with("--");
    const bool has_value = std::ranges::any_of(specs, [&](const OptionSpec& spec) {
      return takes_next_word(spec) &&
             (is_long ? word.substr(2) == spec.name : word.starts_with(cat('-', spec.letter)));
    });
    if (has_value && !is_long && word.size() > 2) {
      words.insert(words.end(), {cat(word.substr(0, 2)), cat(word.substr(2))});
    } else {
      words.emplace_back(word);
      if (has_value && i + 1 < argc) words.emplace_back(argv[++i]);
    }
  }
  return {words, {}};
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
    if (!takes_next_word(spec)) value->implicit_value(std::string(kNoValue));
    parser.add_option("", spec.letter != 0 ? cat(spec.letter) : "", std::string(spec.name), "",
                      value, "");
  }
  const auto [words, after_dashes] = words_of(specs, argc, argv);
  std::vector<const char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), &std::string::c_str);
  const auto result = parser.parse(static_cast<int>(pointers.size()), pointers.data());

  Arguments arguments;
  for (const auto& given : result.arguments()) {
    if (given.value() != kNoValue &&
        std::ranges::find(specs, given.key(), &OptionSpec::name)->arity == Arity::kFlag) {
      throw UsageError("--", given.key(), " takes no value");
    }
    arguments.options.add(given.key(), given.value() == kNoValue ? "" : given.value());
  }
  for (const auto& word : result.unmatched()) {
    if (word.size() > 1 && word[0] == '-') refuse_unknown(specs, word);
    arguments.operands.push_back(word);
  }
  arguments.before_dashes = arguments.operands.size();
  arguments.operands.insert(arguments.operands.end(), after_dashes.begin(), after_dashes.end());
  return arguments;
}

// Runs before the static initialisers. With no heap at all, not even an exception can be thrown.
[[gnu::constructor(101)]] void require_heap() {
  void* volatile probe = std::malloc(100 * kKiB);
  if (probe == nullptr) {
    std::fputs(program_invocation_short_name, stderr);
    std::fputs(": out of memory\n", stderr);
    _exit(1);
  }
  std::free(probe);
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
  } catch (const std::system_error& error) {
    const bool no_thread = error.code() == std::errc::resource_unavailable_try_again;
    report(no_thread ? "out of memory or of processes: cannot start a thread; try a smaller -j"
                     : error.what());
  } catch (const std::exception& error) {
    report(error.what());
  }
  return 1;
}

}  // namespace rp
