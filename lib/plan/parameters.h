// Reading typed parameters from the objects of a pipeline file.
#pragma once

#include "plan/kind.h"
#include "plan/located_json.h"

namespace rp {

// One object of the file: the top level, a function or an entry.
class Level {
 public:
  // Throws unless `object` is one.
  Level(const LocatedJson& file, const Json& object, std::string place);

  const std::string& place() const { return place_; }
  bool has(const std::string& key) const { return object_.contains(key); }

  // Sets those of `parameters` that it has. False and null unset what a lower level gave.
  void read(const Parameters& parameters, Options& into) const;
  // Sets every key but those in `except`: a string as it is, anything else as JSON.
  void read_rest(const Strings& except, Options& into) const;
  // Refuses a key that is not in `known`. `owner` says what has no such key.
  void allow_only(const Strings& known, std::string_view owner) const;

 private:
  Strings values(const Parameter& parameter, const Json& value) const;

  const LocatedJson& file_;
  const Json& object_;
  std::string place_;
};

void add_keys(const Parameters& parameters, Strings& keys);

}  // namespace rp
