#include "ops/aggregator.h"

#include <algorithm>

#include "record/exact_sum.h"
#include "record/order.h"

namespace rp {
namespace {

// A state is shown the values that are neither null nor missing. It leaves out what it needs not.
struct State {
  static constexpr bool kNeedsValues = false;
  static size_t heap() { return 0; }
  void add(const Value& /*value*/, const Position& /*position*/) {}
  void save(Buffer& /*out*/) const {}
  void merge(BinaryReader& /*saved*/, const Position* /*place*/) {}
  void see(std::string_view /*encoded*/, uint64_t /*count*/, const Value& /*argument*/) {}
};

void append_double(Buffer& json, bool defined, const std::function<double()>& compute) {
  append_json(json, defined ? from_double(compute()) : Value::null());
}

struct Count : State {
  int64_t count = 0;
  void add(const Value& /*value*/, const Position& /*position*/) { ++count; }
  void save(Buffer& out) const { put(out, count); }
  void merge(BinaryReader& saved, const Position* /*place*/) {
    count += static_cast<int64_t>(saved.number());
  }
  void finish(Buffer& json) const { append_number(json, count, 0); }
};

struct Sum : State {
  ExactSum sum;
  void add(const Value& value, const Position& /*position*/) { sum.add(value); }
  void save(Buffer& out) const { sum.save(out); }
  void merge(BinaryReader& saved, const Position* /*place*/) { sum.merge(saved); }
  void finish(Buffer& json) const { sum.append_to(json); }
};

struct Average : Count {
  ExactSum sum;
  void add(const Value& value, const Position& position) {
    Count::add(value, position);
    sum.add(value);
  }
  void save(Buffer& out) const {
    Count::save(out);
    sum.save(out);
  }
  void merge(BinaryReader& saved, const Position* place) {
    Count::merge(saved, place);
    sum.merge(saved);
  }
  void finish(Buffer& json) const {
    append_double(json, count > 0, [&] { return sum.mean(count); });
  }
};

struct Deviation : Average {
  ExactSum squares;
  void add(const Value& value, const Position& position) {
    Average::add(value, position);
    squares.add_square(value);
  }
  void save(Buffer& out) const {
    Average::save(out);
    squares.save(out);
  }
  void merge(BinaryReader& saved, const Position* place) {
    Average::merge(saved, place);
    squares.merge(saved);
  }
  void finish(Buffer& json) const {
    append_double(json, count > 0, [&] { return ExactSum::deviation(sum, squares, count); });
  }
};

void append_encoded(Buffer& json, std::string_view encoded, Direction direction) {
  if (encoded.empty()) return json.append("null");
  BinaryReader reader(encoded);
  decode_value(reader, direction, json);
}

template <Direction kDirection>
struct Extreme : State {
  std::string best;  // Encoded.
  size_t heap() const { return best.capacity(); }
  void offer(std::string_view encoded) {
    if (!encoded.empty() && (best.empty() || encoded < best)) best = encoded;
  }
  void add(const Value& value, const Position& /*position*/) {
    thread_local Buffer encoded;
    encoded.clear();
    encode_value(encoded, value, kDirection);
    offer(encoded.view());
  }
  void save(Buffer& out) const { put(out, best); }
  void merge(BinaryReader& saved, const Position* /*place*/) { offer(saved.text()); }
  void finish(Buffer& json) const { append_encoded(json, best, kDirection); }
};

template <class Before>
struct Outermost : State {
  std::string text;  // As JSON.
  Position at;
  size_t heap() const { return text.capacity(); }
  bool yields_to(const Position& other) const { return text.empty() || Before()(other, at); }
  void add(const Value& value, const Position& position) {
    if (!yields_to(position)) return;
    thread_local Buffer json;
    json.clear();
    append_json(json, value);
    text = json.view();
    at = position;
  }
  void save(Buffer& out) const {
    put(out, text);
    put(out, at.piece);
    put(out, at.ordinal);
  }
  void merge(BinaryReader& saved, const Position* place) {
    const std::string_view other = saved.text();
    const Position own{saved.number(), saved.number()};
    const Position position = place != nullptr ? *place : own;
    if (other.empty() || !yields_to(position)) return;
    text = other;
    at = position;
  }
  void finish(Buffer& json) const { json.append(text.empty() ? "null" : std::string_view(text)); }
};

struct Distinct : State {
  static constexpr bool kNeedsValues = true;
  int64_t count = 0;
  void see(std::string_view /*encoded*/, uint64_t /*count*/, const Value& /*argument*/) { ++count; }
  void finish(Buffer& json) const { append_number(json, count, 0); }
};

// The smallest value that at least P percent of the values do not exceed.
struct Percentile : Count {
  static constexpr bool kNeedsValues = true;
  uint64_t passed = 0;
  std::string chosen;  // Encoded.
  void see(std::string_view encoded, uint64_t times, const Value& percent) {
    passed += times;
    if (chosen.empty() && static_cast<__int128>(passed) * 100 * kPowersOfTen[-percent.exponent] >=
                              static_cast<__int128>(count) * percent.digits) {
      chosen = encoded;
    }
  }
  void finish(Buffer& json) const { append_encoded(json, chosen, Direction::kAscending); }
};

template <class Kept>
class Adapter final : public Aggregator {
 public:
  explicit Adapter(const Value& argument) : argument_(argument) {}

  size_t state_size() const override { return sizeof(Kept); }
  void create(char* group) const override { new (group + offset) Kept(); }
  void destroy(char* group) const override { state(group).~Kept(); }
  size_t add(std::span<KeyedEntry* const> groups, const Sieve& sieve) const override {
    const Value any = Value::boolean(true);
    size_t grown = 0;
    for (size_t i = 0; i < groups.size(); ++i) {
      const uint32_t row = sieve.kept()[i];
      const Value& value = slot ? sieve.values(row)[*slot] : any;
      if (value.is_absent()) continue;
      Kept& kept = state(groups[i]->payload());
      grown -= kept.heap();
      kept.add(value, sieve.position(row));
      grown += kept.heap();
    }
    return grown;
  }
  void save(const char* group, Buffer& out) const override { state(group).save(out); }
  void merge(char* group, BinaryReader& saved, const Position* place) const override {
    state(group).merge(saved, place);
  }
  bool needs_values() const override { return Kept::kNeedsValues; }
  void see(char* group, std::string_view encoded_value, uint64_t count) const override {
    state(group).see(encoded_value, count, argument_);
  }
  void finish(const char* group, Buffer& json) const override { state(group).finish(json); }

 private:
  static_assert(alignof(Kept) == 8);
  Kept& state(char* group) const { return *reinterpret_cast<Kept*>(group + offset); }
  const Kept& state(const char* group) const {
    return *reinterpret_cast<const Kept*>(group + offset);
  }

  Value argument_;
};

template <class Kept>
std::unique_ptr<Aggregator> make(const Value& argument) {
  return std::make_unique<Adapter<Kept>>(argument);
}

struct Definition {
  std::string_view name;
  std::string_view arguments;
  Need need;
  std::unique_ptr<Aggregator> (*make)(const Value& argument);
};

constexpr Definition kDefinitions[] = {
    {"count", "[,FIELD]", Need::kRequired, make<Count>},
    {"sum", ",FIELD", Need::kNumeric, make<Sum>},
    {"min", ",FIELD", Need::kRequired, make<Extreme<Direction::kAscending>>},
    {"max", ",FIELD", Need::kRequired, make<Extreme<Direction::kHighestFirst>>},
    {"avg", ",FIELD", Need::kNumeric, make<Average>},
    {"first", ",FIELD", Need::kRequired, make<Outermost<std::less<>>>},
    {"last", ",FIELD", Need::kRequired, make<Outermost<std::greater<>>>},
    {"dcount", ",FIELD", Need::kRequired, make<Distinct>},
    {"stddev", ",FIELD", Need::kNumeric, make<Deviation>},
    {"perc", ",PERCENT,FIELD", Need::kNumeric, make<Percentile>},
};

const Definition& definition_of(const std::string& name) {
  Strings names;
  for (const Definition& definition : kDefinitions) {
    if (definition.name == ascii_lower(name)) return definition;
    names.emplace_back(definition.name);
  }
  throw UsageError("unknown aggregator '", name, "' (there are ", join(names, ", "), ")",
                   suggestion(name, names));
}

Value parse_percent(std::string_view text) {
  const Value percent = typed_cell(text);
  if (!percent.is_number() || percent.wide || percent.exponent > 0 || percent.exponent < -12 ||
      percent.digits < 0 || compare_numbers(percent, Value::integer(100)) > 0) {
    throw UsageError("a percentile is a number from 0 to 100, not '", text, "'");
  }
  return {.digits = percent.digits, .exponent = percent.exponent, .kind = Kind::kNumber};
}

}  // namespace

std::unique_ptr<Aggregator> parse_aggregator(std::string_view spec, FieldSet& fields) {
  Strings words = split_field_list(spec);
  std::string name;
  if (const size_t equals = words[0].rfind('='); equals != std::string::npos) {
    name = trim(std::string_view(words[0]).substr(0, equals));
    words[0] = std::string(trim(std::string_view(words[0]).substr(equals + 1)));
  }
  const Definition& definition = definition_of(words[0]);
  const size_t wanted = split(definition.arguments, ',').size();
  if (words.size() != wanted && !(words.size() == 1 && definition.arguments.starts_with('['))) {
    throw UsageError("aggregator '", spec, "': expected ", definition.name, definition.arguments);
  }
  auto aggregator = definition.make(wanted == 3 ? parse_percent(words[1]) : Value());
  if (words.size() > 1) aggregator->slot = fields.add(words.back(), definition.need);
  words[0] = definition.name;
  aggregator->name = name.empty() ? join(words, "_") : name;
  std::erase(aggregator->name, '`');
  return aggregator;
}

}  // namespace rp
