#include "ops/xform.h"

#include <deque>

#include "ops/open_object.h"
#include "ops/reshaping.h"
#include "record/json.h"

namespace rp {
namespace {

using Members = std::vector<Member>;
using Target = Reshaping::Target;

// Replaces what is at `path`, which exists. A missing value removes it.
void replace_at(Members& members, std::span<const PathStep> path, const Value& value,
                Arena& arena) {
  const PathStep& step = path.front();
  for (size_t i = 0; i < members.size(); ++i) {
    if (step.index ? i != *step.index : members[i].name != step.key) continue;
    Value& found = members[i].value;
    if (path.size() == 1) {
      found = value;
    } else if (found.kind == (path[1].index ? Kind::kArray : Kind::kObject)) {
      Members inner;
      json_members(found, arena, inner);
      replace_at(inner, path.subspan(1), value, arena);
      Buffer text;
      if (found.kind == Kind::kObject) {
        append_json_object(text, inner);
      } else {  // A removed element becomes null, so that the others keep their indexes.
        for (const Member& element : inner) {
          text.append(text.empty() ? '[' : ',');
          append_json(text, element.value);
        }
        text.append(text.empty() ? "[]" : "]");
      }
      found = Value::with_text(found.kind, arena.copy(text.view()));
    }
  }
}

class alignas(64) Transformer {
 public:
  Transformer(Reader& reader, const Options& options) : shape_(options, reader.fields()) {}

  void write(Sieve& sieve, Buffer& out) {
    for (const uint32_t row : sieve.kept()) {
      shape_.compute(sieve.values(row), sieve.arena());
      if (!shape_.chosen().empty()) {
        out.append('{');
        close_with(shape_.chosen(), out);
        continue;
      }
      const size_t start = out.size();
      open_object(sieve, row, out);
      const auto exists = [&](const Target& change) { return has(sieve, row, change); };
      if (std::ranges::none_of(shape_.changes(), exists)) {
        close_with(shape_.changes(), out);
        continue;
      }
      out.truncate(start);
      append_json_object(out, changed_members(sieve, row));
      out.append('\n');
    }
  }

 private:
  static bool has(const Sieve& sieve, uint32_t row, const Target& change) {
    return sieve.values(row)[change.slot].kind != Kind::kMissing;
  }

  void close_with(const std::vector<Target>& targets, Buffer& object) const {
    for (const Target& target : targets) {
      if (!target.origin) continue;
      const Value& value = shape_.value(*target.origin);
      if (value.kind == Kind::kMissing) continue;
      add_member(object, target.label);
      append_json(object, value);
    }
    object.append("}\n");
  }

  Members& changed_members(Sieve& sieve, uint32_t row) const {
    Members& members = sieve.members(row);
    for (const Target& change : shape_.changes()) {
      const Value value = change.origin ? shape_.value(*change.origin) : Value();
      // Renaming a field that a record lacks must not cost it the one of the new name.
      const bool moved_away = !change.origin || is_renamed(change);
      if (value.kind == Kind::kMissing && !moved_away) continue;
      bool at_top = false;
      for (Member& member : members) {
        if (member.name != change.field.name) continue;
        member.value = value;
        at_top = true;
      }
      if (at_top) continue;
      if (has(sieve, row, change) && !change.field.path.empty()) {
        replace_at(members, change.field.path, value, sieve.arena());
        continue;
      }
      const auto place = change.replaces.empty()
                             ? members.end()
                             : std::ranges::find(members, change.replaces, &Member::name);
      members.insert(place, {change.field.name, value});
    }
    return members;
  }

  bool is_renamed(const Target& change) const {
    return std::ranges::count(shape_.changes(), change.field.name, &Target::replaces) > 0;
  }

  Reshaping shape_;
};

}  // namespace

void check_xform(const Options& options) {
  FieldSet fields;
  const Reshaping checked(options, fields);
}

void xform(Reader& reader, const Options& options, Sink& out) {
  std::deque<Transformer> threads;
  while (threads.size() < reader.settings().threads) threads.emplace_back(reader, options);
  reader.scan([&](size_t thread, Sieve& sieve, Buffer& to) { threads[thread].write(sieve, to); },
              &out);
}

}  // namespace rp
