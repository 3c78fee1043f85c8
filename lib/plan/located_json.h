// A JSON file that remembers the line of each key, for messages.
#pragma once

#include <map>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace rp {

// Keys keep the order of the file.
using Json = nlohmann::ordered_json;

class LocatedJson {
 public:
  // Comments are allowed; a repeated key is not. Throws UsageError.
  explicit LocatedJson(const std::string& path);

  const Json& root() const { return root_; }
  // "file:line" for a place such as "pipeline[2].number".
  std::string locate(const std::string& place) const;

  template <class... Parts>
  [[noreturn]] void refuse(const std::string& place, const Parts&... parts) const {
    throw UsageError(locate(place), ": ", parts...);
  }

  // The place of a key of the object at `place`, which is empty for the root.
  static std::string child(const std::string& place, std::string_view key) {
    return cat(place, place.empty() ? "" : ".", key);
  }

 private:
  std::string name_;
  Json root_;
  std::map<std::string, size_t> lines_;
};

}  // namespace rp
