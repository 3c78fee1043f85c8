#include "plan/schema.h"

#include "plan/parameters.h"
#include "scan/settings.h"

namespace rp {
namespace {

// Null unsets a parameter, and a number can stand for text.
constexpr std::string_view kTypes = R"({
  "text": {"type": ["string", "number", "null"], "minLength": 1},
  "texts": {"type": ["string", "number", "array", "null"], "minLength": 1,
            "items": {"type": ["string", "number"], "minLength": 1}},
  "count": {"type": ["integer", "string", "null"], "minimum": 0, "pattern": "^[0-9]+$"},
  "seconds": {"type": ["number", "null"], "exclusiveMinimum": 0},
  "size": {"type": ["number", "string", "null"], "minimum": 0, "pattern": "^[0-9.]+ ?[A-Za-z]*$"},
  "flag": {"type": ["boolean", "null"]},
  "flag_or_texts": {"anyOf": [{"type": "boolean"}, {"$ref": "#/definitions/texts"}]}
})";

std::string_view name_of(ParameterType type) {
  using enum ParameterType;
  switch (type) {
    case kText:
      return "text";
    case kTexts:
      return "texts";
    case kCount:
      return "count";
    case kSeconds:
      return "seconds";
    case kSize:
      return "size";
    case kFlag:
      return "flag";
    case kFlagOrTexts:
      break;
  }
  return "flag_or_texts";
}

Json object(std::string_view key, Json value) {
  Json one = Json::object();
  one[std::string(key)] = std::move(value);
  return one;
}

Json reference(std::string_view name) { return object("$ref", cat("#/definitions/", name)); }

Json properties_of(const Parameters& parameters) {
  Json properties = Json::object();
  for (const Parameter& parameter : parameters) {
    properties[parameter.key] = reference(name_of(parameter.type));
  }
  return properties;
}

// What any object of the file may carry.
Json common_properties() {
  Json properties = properties_of(common_parameters());
  properties.update(properties_of(reading_parameters()));
  for (size_t i = 0; i < reading_options().size(); ++i) {
    Json& property = properties[reading_parameters()[i].key];
    property = {{"description", reading_options()[i].help}, {"allOf", Json::array({property})}};
  }
  for (const auto& key : inert_keys()) properties[key] = true;
  return properties;
}

Json keys_of(const Json& properties) {
  Json keys = Json::array();
  for (const auto& [key, unused] : properties.items()) keys.push_back(key);
  return object("enum", keys);
}

Json has_file(const Strings& names) {
  return {{"required", Json::array({"file"})},
          {"properties", object("file", object("enum", names))}};
}

}  // namespace

std::string pipeline_schema() {
  Json definitions = Json::parse(kTypes);
  const Json common = common_properties();
  Json of_any_kind = common;
  Json by_kind = Json::array();
  Strings files;
  Strings open_files;
  for (const EntryKind* kind : entry_kinds()) {
    Strings names = {std::string(kind->name)};
    if (!kind->alias.empty()) names.emplace_back(kind->alias);
    files.insert(files.end(), names.begin(), names.end());
    Json own = properties_of(kind->parameters);
    Json rules = object("properties", own);
    for (const auto& [key, type] : own.items()) {  // Kinds may differ about a key's type.
      of_any_kind[key] = of_any_kind.value(key, type) == type ? type : Json(true);
    }
    own.update(common);
    if (kind->takes_any_parameter) {
      open_files.insert(open_files.end(), names.begin(), names.end());
    } else {
      rules["propertyNames"] = keys_of(own);
    }
    by_kind.push_back({{"if", has_file(names)}, {"then", rules}});
  }
  Json& function = definitions["function"];
  function = {{"type", "object"}, {"properties", common}, {"allOf", by_kind}};
  function["properties"]["file"] = object("enum", files);

  Json entry = object("allOf", Json::array({reference("function")}));
  for (const char* key : {"name", "file"}) {
    entry["anyOf"].push_back(object("required", Json::array({key})));
  }
  Json top = common;
  top.update(properties_of(pipeline_parameters()));
  top["functions"] = {{"type", "object"}, {"additionalProperties", reference("function")}};
  top["pipeline"] = {{"type", "array"}, {"minItems", 1}, {"items", entry}};
  Json inherited = of_any_kind;
  inherited.update(top);

  // Without an entry that takes any parameter, every key must be a known one.
  const Json closed = object("not", has_file(open_files));
  Json if_closed = {{"functions", object("additionalProperties", closed)},
                    {"pipeline", object("items", closed)}};
  Json then = {{"propertyNames", keys_of(inherited)}, {"properties", of_any_kind}};
  then["properties"]["pipeline"]["items"] = {{"propertyNames", keys_of(of_any_kind)},
                                             {"properties", of_any_kind}};
  const Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                       {"title", "Ripplemake pipeline"},
                       {"type", "object"},
                       {"required", Json::array({"pipeline"})},
                       {"properties", top},
                       {"if", object("properties", if_closed)},
                       {"then", then},
                       {"definitions", definitions}};
  return schema.dump(2) + '\n';
}

}  // namespace rp
