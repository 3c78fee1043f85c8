#include "ops/reshaping.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "record/field_spec.h"

namespace rp {
namespace {

Field field_named(std::string_view name) {
  FieldSet one;
  return one[one.add(trim(name), Need::kOptional)];
}

Reshaping::Target target_for(const Field& field, std::optional<Reshaping::Origin> origin) {
  return {field, json_string(field.name) + ':', origin};
}

bool is_inside(std::string_view inner, std::string_view outer) {
  return inner.starts_with(cat(outer, '.')) || inner.starts_with(cat(outer, '['));
}

}  // namespace

Reshaping::Reshaping(const Options& options, FieldSet& fields) : fields_(fields) {
  if (options.has("fields") && options.has("drop")) {
    throw UsageError("give --fields or --drop, not both");
  }
  for (const auto& assignment : options.all("set")) set(assignment);
  for (const auto& pair : field_lists(options.all("rename"))) rename(pair);
  for (const auto& name : field_lists(options.all("drop"))) {
    const Field field = field_named(name);
    resolve(field, Need::kMentioned);
    change(field, std::nullopt);
  }
  for (const auto& name : field_lists(options.all("fields"))) {
    const Field field = field_named(name);
    const auto same = [&](const Target& other) { return other.field.name == field.name; };
    if (std::ranges::any_of(chosen_, same)) throw UsageError("--fields has '", name, "' twice");
    chosen_.push_back(target_for(field, resolve(field, Need::kRequired)));
  }
  if (!chosen_.empty()) return;
  if (changes_.empty()) throw UsageError("give at least one of --set, --rename, --fields, --drop");
  for (Target& target : changes_) target.slot = fields.add(target.field.name, Need::kOptional);
}

void Reshaping::set(std::string_view assignment) {
  const auto [name, text] = split_assignment(assignment);
  if (!text || text->starts_with('=')) {
    throw UsageError("--set takes NAME=EXPRESSION, not '", assignment, "'");
  }
  FieldSet used;
  Formula formula{parse_expression(*text, used)};
  for (const Field& field : used) formula.origins.push_back(resolve(field, Need::kMentioned));
  formula.row.resize(used.size());
  formulas_.push_back(std::move(formula));
  change(field_named(name), Origin{true, formulas_.size() - 1});
}

void Reshaping::rename(std::string_view pair) {
  const auto [old_name, new_name] = split_assignment(pair);
  if (!new_name) throw UsageError("--rename takes OLD=NEW, not '", pair, "'");
  const Field old_field = field_named(old_name);
  const Origin origin = resolve(old_field, Need::kRequired);
  std::string place = std::exchange(change(old_field, std::nullopt).replaces, "");
  const Field new_field = field_named(*new_name);
  if (place == new_field.name) {  // Done in turn, a swap would lose one of the two.
    throw UsageError("to swap two names, go through a third: --rename A=tmp,B=A,tmp=B");
  }
  change(new_field, origin).replaces = place.empty() ? old_field.name : place;
}

Reshaping::Origin Reshaping::resolve(const Field& field, Need need) {
  for (const Target& changed : changes_) {
    const std::string& name = changed.field.name;
    if (name == field.name) {
      if (!changed.origin) throw UsageError("'", name, "' has been renamed or dropped by then");
      return *changed.origin;
    }
    if (is_inside(name, field.name) || is_inside(field.name, name)) {
      throw UsageError("'", field.name, "' is used after '", name,
                       "' has changed; do that in a second xform");
    }
  }
  return {false, fields_.add(field.name, need)};
}

Reshaping::Target& Reshaping::change(const Field& field, std::optional<Origin> origin) {
  for (Target& changed : changes_) {
    if (changed.field.name != field.name) continue;
    changed.origin = origin;
    return changed;
  }
  return changes_.emplace_back(target_for(field, origin));
}

}  // namespace rp
