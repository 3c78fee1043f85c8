// The functions that expressions can call.
#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>
#include <cwctype>
#include <functional>

#include "base/error.h"
#include "base/utf8.h"
#include "record/json.h"
#include "record/number.h"
#include "record/operators.h"
#include "record/regex.h"
#include "record/time.h"

namespace rp {
namespace {

using Arguments = std::vector<ExpressionPtr>;
using Values = std::span<const Value>;
using Body = std::function<Value(Values, Arena&)>;

class Call final : public Expression {
 public:
  Call(Arguments arguments, Body body, bool null_passes)
      : arguments_(std::move(arguments)),
        values_(arguments_.size()),
        body_(std::move(body)),
        null_passes_(null_passes) {}
  Value evaluate(const Value* row, Arena& arena) override {
    for (size_t i = 0; i < values_.size(); ++i) {
      values_[i] = arguments_[i]->evaluate(row, arena);
      if (null_passes_ && values_[i].is_absent()) return Value::null();
    }
    return body_(values_, arena);
  }

 private:
  Arguments arguments_;
  std::vector<Value> values_;
  Body body_;
  bool null_passes_;
};

int64_t whole(const Value& number) {
  return static_cast<int64_t>(std::clamp(std::floor(to_double(number)), -0x1p60, 0x1p60));
}

Value choose(Values v, Arena& /*arena*/) {
  if (v[0].is_true()) return v[1];
  return v.size() > 2 ? v[2] : Value::null();
}

Value coalesce(Values v, Arena& /*arena*/) {
  const auto found =
      std::find_if(v.begin(), v.end(), [](const Value& x) { return !x.is_absent(); });
  return found == v.end() ? Value::null() : *found;
}

Value substr(Values v, Arena& arena) {
  if (!v[1].is_number() || !v.back().is_number()) return Value::null();
  const std::string_view text = text_of(v[0], arena);
  int64_t start = whole(v[1]);
  if (start < 0) start += static_cast<int64_t>(count_characters(text));
  const int64_t count = v.size() > 2 ? whole(v[2]) : std::ssize(text);
  return Value::string(characters(text, std::max<int64_t>(start, 0), std::max<int64_t>(count, 0)));
}

Value length(Values v, Arena& arena) {
  std::vector<Member> members;
  if (v[0].is_container()) json_members(v[0], arena, members);
  return Value::integer(static_cast<int64_t>(
      v[0].is_container() ? members.size() : count_characters(text_of(v[0], arena))));
}

template <wint_t (*kConvert)(wint_t)>
Value change_case(Values v, Arena& arena) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  std::string_view text = text_of(v[0], arena);
  char* const begin = arena.allocate(2 * text.size());
  char* to = begin;
  for (std::mbstate_t state{}; !text.empty();) {
    wchar_t character = static_cast<uint8_t>(text[0]);
    const size_t size =
        character < 0x80 ? 1 : std::mbrtowc(&character, text.data(), text.size(), &state);
    if (size > text.size()) throw Error("lower and upper need the C.UTF-8 locale");
    character = static_cast<wchar_t>(kConvert(character));
    *to = static_cast<char>(character);
    to += character < 0x80 ? 1 : std::wcrtomb(to, character, &state);
    text.remove_prefix(size);
  }
  uselocale(before);
  return Value::string({begin, to});
}

Value number(Values v, Arena& arena) { return to_number(v[0], arena); }

Value read_time(Values v, Arena& arena) {
  const auto seconds = parse_time(text_of(v[0], arena), text_of(v[1], arena));
  return seconds ? Value::integer(*seconds) : Value::null();
}

Value write_time(Values v, Arena& arena) {
  const auto seconds = v[0].is_number() ? whole(v[0]) : parse_iso_time(v[0].text());
  const auto text = seconds ? format_time(*seconds, text_of(v[1], arena)) : std::nullopt;
  return text ? Value::string(arena.copy(*text)) : Value::null();
}

// Replaces the first match. \1 or $1 in the replacement stands for a group.
Value substitute(Regex& regex, Values v, Arena& arena) {
  const std::string_view text = text_of(v[0], arena);
  if (!regex.search(text)) return v[0];
  const std::string_view match = regex.group(0).value_or(text);
  const std::string_view with = text_of(v[2], arena);
  thread_local std::string out;
  out.assign(text.begin(), match.begin());
  for (size_t at = 0; at < with.size(); ++at) {
    if ((with[at] == '\\' || with[at] == '$') && at + 1 < with.size() && is_digit(with[at + 1])) {
      out += regex.group(with[++at] - '0').value_or("");
    } else {
      out += with[at];
    }
  }
  return Value::string(arena.copy(out.append(match.end(), text.end())));
}

Body make_sub(const Arguments& arguments) {
  return [regex = std::make_shared<Regex>(pattern_of(*arguments[1]))](Values v, Arena& arena) {
    return substitute(*regex, v, arena);
  };
}

template <Value (*kBody)(Values, Arena&)>
Body plain(const Arguments& /*arguments*/) {
  return kBody;
}

struct Function {
  std::string_view usage;
  size_t fewest;
  size_t most;
  bool null_passes;  // A null argument makes the result null.
  Body (*make)(const Arguments&);

  std::string_view name() const { return usage.substr(0, usage.find('(')); }
};

constexpr Function kFunctions[] = {
    {"if(condition, then[, else])", 2, 3, false, plain<choose>},
    {"coalesce(value, ...)", 1, SIZE_MAX, false, plain<coalesce>},
    {"substr(text, start[, count])", 2, 3, true, plain<substr>},
    {"sub(text, 'regex', replacement)", 3, 3, true, make_sub},
    {"lower(text)", 1, 1, true, plain<change_case<std::towlower>>},
    {"upper(text)", 1, 1, true, plain<change_case<std::towupper>>},
    {"length(value)", 1, 1, true, plain<length>},
    {"number(text)", 1, 1, true, plain<number>},
    {"strptime(text, format)", 2, 2, true, plain<read_time>},
    {"strftime(time, format)", 2, 2, true, plain<write_time>},
};

}  // namespace

ExpressionPtr make_call(std::string_view name, std::vector<ExpressionPtr> arguments) {
  Strings names;
  for (const Function& function : kFunctions) {
    names.emplace_back(function.name());
    if (function.name() != name) continue;
    if (arguments.size() < function.fewest || arguments.size() > function.most) {
      throw UsageError("expected ", function.usage);
    }
    Body body = function.make(arguments);
    return std::make_unique<Call>(std::move(arguments), std::move(body), function.null_passes);
  }
  throw UsageError("unknown function '", name, "'", suggestion(name, names));
}

}  // namespace rp
