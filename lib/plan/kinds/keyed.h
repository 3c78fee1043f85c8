// The parameter that names an entry's key, which has two spellings.
#pragma once

#include "plan/kind.h"

namespace rp {

// `others`, after "key" and "identifier". Messages use the `usual` one of the two.
inline Parameters keyed_by(const std::string& usual, Parameters others,
                           ParameterType type = ParameterType::kTexts) {
  others.insert(others.begin(),
                {{usual, type, "key"}, {usual == "key" ? "identifier" : "key", type, "key"}});
  return others;
}

}  // namespace rp
