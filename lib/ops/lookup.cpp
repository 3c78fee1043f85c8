#include "ops/lookup.h"

#include <deque>

#include "base/utf8.h"
#include "format/text_columns.h"
#include "ops/keyed_scan.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr size_t kMostNames = 64;
constexpr size_t kFewRows = 4;
constexpr size_t kFewBytes = kKiB;

// The payload of a key in the table.
struct RowList {
  Lookup::Row* first;
  Lookup::Row* last;
  uint32_t count;  // These two stop growing once they are not few.
  uint32_t bytes;
};

RowList& list_of(KeyedEntry* entry) { return *reinterpret_cast<RowList*>(entry->payload()); }

void append_row(Sieve& sieve, uint32_t row, Buffer& out) {
  thread_local Buffer member;
  for (const auto& [name, value] : sieve.members(row)) {
    if (value.kind == Kind::kMissing) continue;
    member.clear();
    append_json_string(member, name);
    member.append(':');
    append_json(member, value);
    put(out, name);
    put(out, member.view());
  }
}

// The names of the key's parts on one side.
Strings key_names(const Options& options, JoinKey::Side side) {
  Strings names;
  for (const auto& spec : field_lists(options.all("key"))) {
    const auto [own, other] = split_assignment(spec);
    std::erase(names.emplace_back(side == JoinKey::kInput ? own : other.value_or(own)), '`');
  }
  return names;
}

Options reading_of_lookup(const Options& options) {
  Options reading = {{"parse", ""}, {"bad", "fail"}};
  for (const std::string_view name : {"jobs", "memory", "max-record"}) {
    if (const auto value = options.find(name)) reading.add(name, *value);
  }
  for (const OptionSpec& spec : format_options()) {
    for (const auto& value : options.all(cat("with-", spec.name))) reading.add(spec.name, value);
  }
  // A key that is kept as text in the input could match no number.
  const Strings own = key_names(options, JoinKey::kInput);
  const Strings theirs = key_names(options, JoinKey::kLookup);
  for (const auto& column : text_columns(options)) {
    if (column.empty()) reading.add("strings");
    for (size_t i = 0; i < own.size(); ++i) {
      if (own[i] == column) reading.add("strings", cat('`', theirs[i], '`'));
    }
  }
  return reading;
}

// A reader's message, with its advice turned to the options that reach the lookup file.
std::string naming_lookup_options(std::string message) {
  for (const OptionSpec& spec : format_options()) {
    const std::string option = cat("--", spec.name);
    for (size_t at = 0; (at = message.find(option, at)) != std::string::npos;) {
      message.insert(at += 2, "with-");
    }
  }
  return message;
}

}  // namespace

const OptionSpecs& lookup_options() {
  static std::deque<std::string> texts;
  static const OptionSpecs specs = [] {
    OptionSpecs all = format_options();
    for (OptionSpec& spec : all) {
      spec.help = texts.emplace_back(cat("as --", spec.name, ", for the lookup file"));
      spec.name = texts.emplace_back(cat("with-", spec.name));
    }
    return all;
  }();
  return specs;
}

JoinKey::JoinKey(const Options& options, Side side, FieldSet& fields) {
  options.required("key");
  Strings specs;
  for (const auto& name : key_names(options, side)) {
    specs.push_back(cat('`', name, '`', options.has("as-text") ? "=l" : ""));
  }
  key_ = Key(specs, fields);
  if (!options.has("as-text")) sorts_ = std::vector<std::atomic<uint8_t>>(parts().size());
}

void JoinKey::note_numbers(const Value* row) {
  for (size_t i = 0; i < sorts_.size(); ++i) {
    const Value& value = row[parts()[i].slot];
    const Sort sort = value.is_number() ? kAsNumber : kAsText;
    if ((sorts_[i].load(std::memory_order_relaxed) & sort) != 0) continue;
    if (value.is_number() || (value.is_string() && typed_cell(value.text()).is_number())) {
      sorts_[i] |= sort;
    }
  }
}

std::optional<std::string> JoinKey::clash_with(const JoinKey& other) const {
  for (size_t i = 0; i < sorts_.size(); ++i) {
    if (other.sorts_[i] != 0 && (sorts_[i] & ~other.sorts_[i]) != 0) return parts()[i].name;
  }
  return std::nullopt;
}

Lookup::Lookup(const Options& options) {
  try {
    read(options);
  } catch (const UsageError& error) {
    throw UsageError(naming_lookup_options(error.what()));
  } catch (const Error& error) {
    throw Error(naming_lookup_options(error.what()));
  }
}

void Lookup::read(const Options& options) {
  Reader reader(reading_of_lookup(options), {Piece::whole(options.required("with"))});
  memory_ = reader.settings().memory;
  JoinKey& key = key_.emplace(options, JoinKey::kLookup, reader.fields());
  scan_keyed(
      reader,
      [&](Sieve& sieve, uint32_t row, Buffer& out) {
        key.note_numbers(sieve.values(row));
        key.encode(sieve.values(row), sieve.arena(), out);
      },
      append_row, [&](const KeyBatch& keys, const Texts& rows) { add(keys, rows); });
}

void Lookup::add(const KeyBatch& keys, const Texts& rows) {
  if (in_memory()) table_.find_or_add(keys, sizeof(RowList), found_);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (keys[i].empty()) continue;
    note_names(rows[i]);
    if (spilled_) {
      spilled_->add(keys[i], rows[i]);
      continue;
    }
    auto* row = reinterpret_cast<Row*>(rows_.allocate(sizeof(Row) + rows[i].size()));
    *row = {nullptr, rows[i].size()};
    std::ranges::copy(rows[i], reinterpret_cast<char*>(row + 1));
    RowList& list = list_of(found_[i]);
    if (list.first == nullptr) list.first = row;
    if (list.last != nullptr) list.last->next = row;
    list.last = row;
    few_ = few_ && ++list.count <= kFewRows && (list.bytes += row->size) <= kFewBytes;
  }
  if (in_memory() && table_.memory() + rows_.used() > memory_ / 4 * 3) spill();
}

void Lookup::note_names(std::string_view row) {
  size_t place = 0;  // Most rows have the names of the first, in its order.
  for (BinaryReader in(row); names_ && !in.done(); in.text(), ++place) {
    const std::string_view name = in.text();
    if (place < names_->size() && (*names_)[place] == name) continue;
    if (std::ranges::find(*names_, name) != names_->end()) continue;
    names_->emplace_back(name);
    const bool plain =
        !name.empty() && name != kFileField && name.find_first_of("`.[") == std::string_view::npos;
    if (!plain || names_->size() > kMostNames) names_.reset();
  }
}

void Lookup::spill() {
  spilled_ = std::make_unique<PairSorter>(memory_ / 4);
  for (const SortItem& item : table_.items()) {
    for (const Row* row = list_of(item.entry).first; row != nullptr; row = row->next) {
      spilled_->add(item.entry->key(), row->text());
    }
  }
  table_ = KeyTable();
  rows_ = Arena();
}

void Lookup::find(const KeyBatch& keys, std::vector<const Row*>& rows) const {
  thread_local std::vector<KeyedEntry*> found;
  table_.find(keys, found);
  rows.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    rows[i] = found[i] == nullptr ? nullptr : list_of(found[i]).first;
    if (rows[i] == nullptr) continue;
    __builtin_prefetch(rows[i]);
    __builtin_prefetch(rows[i] + 4);
  }
}

}  // namespace rp
