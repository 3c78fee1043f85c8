// The columns of a table that stay text.
#pragma once

#include "base/options.h"
#include "record/field_spec.h"

namespace rp {

// The names in --strings, without backticks. An empty one stands for all columns.
inline Strings text_columns(const Options& options) {
  Strings names = field_lists(options.all("strings"));
  for (std::string& name : names) std::erase(name, '`');
  return names;
}

}  // namespace rp
