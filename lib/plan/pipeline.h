// A pipeline file, checked and with its three levels of parameters merged.
#pragma once

#include "base/options.h"

namespace rp {

struct EntryKind;

struct Entry {
  size_t number = 0;     // Its stage, from 1.
  std::string name;      // Its own, or its function's, or its kind's.
  std::string function;  // The key in `functions` that it uses, if any.
  std::string place;     // "pipeline.json:12: entry 3 (hits)", for messages.
  const EntryKind* kind = nullptr;
  size_t from = 0;  // The stage that it reads; 0 is the inputs.

  Options parameters;  // By the names that its kind gives them.
  Options reading;     // The reader's options that it or its function gives.
  Options extras;      // For an application: every parameter, by its key in the file.
};

struct Pipeline {
  std::string path;
  std::vector<Entry> entries;
  Options settings;  // The top level, by key: data, result, include, bucket, …
  Options reading;   // The reader's options at the top level. They describe the inputs.

  // Throws a UsageError with the place of the mistake.
  static Pipeline load(const std::string& path);

  // The entry that continues directly from `entry`; null if there is none.
  const Entry* next(const Entry& entry) const;
};

}  // namespace rp
