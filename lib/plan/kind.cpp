#include "plan/kind.h"

#include <algorithm>

#include "scan/settings.h"

namespace rp {

using enum ParameterType;

const std::vector<const EntryKind*>& entry_kinds() {
  static const std::vector<const EntryKind*> kinds = {
      &kParse,   &kGrep,  &kXform, &kJoin,  &kUniq, &kCollate,  &kTop,         &kSplit,
      &kCombine, &kPivot, &kSort,  &kMatch, &kMap,  &kInitiate, &kApplication,
  };
  return kinds;
}

const Parameters& common_parameters() {
  static const Parameters parameters = {
      {"file", kText},
      {"name", kText},
      {"from", kText},
      {"result", kText},
      {"output_function", kText},
      {"keep", kFlag},
      {"compress", kFlag},
      {"memory_size", kCount},
      {"timeout", kSeconds},
      {"chunk_size", kSize},
      {"split_size", kSize, "chunk_size"},
  };
  return parameters;
}

const Parameters& reading_parameters() {
  static const Parameters parameters = [] {
    constexpr ParameterType kByArity[] = {kFlag, kText, kTexts, kFlagOrTexts};
    Parameters all;
    for (const OptionSpec& spec : reading_options()) {
      std::string key(spec.name);
      std::replace(key.begin(), key.end(), '-', '_');
      all.push_back({key, kByArity[static_cast<int>(spec.arity)], std::string(spec.name)});
    }
    all.push_back({"input_format", kText, "format"});
    return all;
  }();
  return parameters;
}

const Parameters& pipeline_parameters() {
  static const Parameters parameters = {
      {"data", kText},       {"result", kText},       {"include", kTexts},
      {"exclude", kTexts},   {"per_input", kFlag},    {"live", kFlag},
      {"input_name", kText}, {"sample_input", kFlag}, {"sample_bucket", kText},
      {"bucket", kText},     {"region", kText},       {"role", kText},
      {"log", kText},        {"setup", kFlag},        {"credential_profile", kText},
  };
  return parameters;
}

const Strings& inert_keys() {
  static const Strings keys = {
      "$schema",      "description", "comment",       "model",        "iterations", "folder",
      "stats",        "tag",         "num_output",    "check_output", "scheduler",  "ec2",
      "dependencies", "account",     "storage_class", "provider",     "formats",    "imports",
      "adjust",       "batch_size",  "num_bins"};
  return keys;
}

}  // namespace rp
