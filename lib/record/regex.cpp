#include "record/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/size.h"
#include "base/utf8.h"

namespace rp {
namespace {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string describe(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

[[noreturn, gnu::noinline]] void give_up(const std::string& pattern, int code) {
  throw Error("regular expression '", pattern, "': ", describe(code));
}

// The plain characters after a leading ^. Comparing them is cheaper than a call into PCRE2.
std::string anchored_prefix(std::string_view pattern) {
  if (!pattern.starts_with('^') || pattern.find('|') != std::string_view::npos) return "";
  const size_t end = std::min(pattern.find_first_of("\\^$.[()?*+{", 1), pattern.size());
  const std::string_view plain = pattern.substr(1, end - 1);
  // What follows may make the last character optional.
  return std::string(characters(plain, 0, std::max<size_t>(count_characters(plain), 1) - 1));
}

}  // namespace

struct Regex::Compiled {
  std::string pattern;
  Owned<pcre2_code> code{nullptr, pcre2_code_free};
  Owned<pcre2_match_data> match{nullptr, pcre2_match_data_free};
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  Owned<pcre2_jit_stack> stack{nullptr, pcre2_jit_stack_free};
  const PCRE2_SIZE* offsets = nullptr;
  decltype(&pcre2_match) matcher = nullptr;

  void choose_matcher();
};

Regex::Regex(std::string_view pattern, bool captures)
    : compiled_(std::make_unique<Compiled>()), prefix_(anchored_prefix(pattern)) {
  Compiled& c = *compiled_;
  c.pattern = pattern;
  int error = 0;
  PCRE2_SIZE offset = 0;
  // A pattern with an escape may refer back to a group by its number.
  const bool numbered = captures || pattern.find('\\') != std::string_view::npos ||
                        pattern.find("(?") != std::string_view::npos;
  const uint32_t flags = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C |
                         (numbered ? 0 : PCRE2_NO_AUTO_CAPTURE) |
                         (prefix_.empty() ? 0 : PCRE2_NO_START_OPTIMIZE);
  c.code.reset(pcre2_compile(units(pattern), pattern.size(), flags, &error, &offset, nullptr));
  if (!c.code) {
    throw UsageError("regular expression '", pattern, "', at character ", offset + 1, ": ",
                     describe(error));
  }
  c.match.reset(pcre2_match_data_create_from_pattern(c.code.get(), nullptr));
  if (!c.match || !c.context) throw std::bad_alloc();
  c.offsets = pcre2_get_ovector_pointer(c.match.get());
}

// Left until the first search: most patterns are compiled only to be checked.
[[gnu::noinline]] void Regex::Compiled::choose_matcher() {
  matcher = pcre2_match;
  if (pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE) != 0 || pattern.starts_with("(*")) return;
  stack.reset(pcre2_jit_stack_create(32 * kKiB, 64 * kMiB, nullptr));
  pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
  matcher = pcre2_jit_match;
}

Regex::Regex(Regex&& other) noexcept = default;
Regex::~Regex() = default;

bool Regex::search(std::string_view text) {
  Compiled& c = *compiled_;
  if (c.matcher == nullptr) c.choose_matcher();
  subject_ = text;
  const int found = c.matcher(c.code.get(), units(text), text.size(), 0, PCRE2_NO_UTF_CHECK,
                              c.match.get(), c.context.get());
  if (found < PCRE2_ERROR_NOMATCH) give_up(c.pattern, found);
  return found >= 0;
}

std::optional<std::string_view> Regex::group(size_t number) const {
  const PCRE2_SIZE* span = compiled_->offsets + 2 * number;
  if (number >= pcre2_get_ovector_count(compiled_->match.get()) || span[0] == PCRE2_UNSET) {
    return std::nullopt;
  }
  return subject_.substr(span[0], span[1] - span[0]);
}

std::vector<Regex::NamedGroup> Regex::named_groups() const {
  uint32_t count = 0;
  uint32_t entry_size = 0;
  PCRE2_SPTR entry = nullptr;
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_NAMETABLE, &entry);
  std::vector<NamedGroup> groups;
  for (; groups.size() < count; entry += entry_size) {
    groups.push_back({reinterpret_cast<const char*>(entry + 2), size_t{entry[0]} << 8 | entry[1]});
  }
  std::sort(groups.begin(), groups.end(),
            [](const NamedGroup& a, const NamedGroup& b) { return a.number < b.number; });
  return groups;
}

}  // namespace rp
