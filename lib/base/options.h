// Named options: how they are declared, and the values given on a command line or in a pipeline.
#pragma once

#include <optional>
#include <utility>

#include "base/text.h"

namespace rp {

enum class Arity {
  kFlag,      // --name
  kOne,       // --name VALUE; the last one counts
  kMany,      // --name VALUE, any number of times
  kOptional,  // --name or --name=VALUE
};

struct OptionSpec {
  std::string_view name;
  char letter;  // 0 if it has no short form.
  Arity arity;
  std::string_view value;  // What the help calls its value.
  std::string_view help;
};
using OptionSpecs = std::vector<OptionSpec>;

// Options by long name, in the order given. A flag's value is empty.
class Options {
 public:
  using Item = std::pair<std::string, std::string>;

  Options() = default;
  Options(std::initializer_list<Item> items) : items_(items) {}

  void add(std::string_view name, std::string_view value = "") { items_.emplace_back(name, value); }
  void add_all(const Options& more);
  void remove(std::string_view name);
  void set(std::string_view name, std::string_view value = "");

  bool has(std::string_view name) const { return find(name).has_value(); }
  std::optional<std::string> find(std::string_view name) const;
  std::string text(std::string_view name, std::string_view otherwise = "") const;
  Strings all(std::string_view name) const;

  // These throw a UsageError that names the option.
  std::string required(std::string_view name) const;
  uint64_t count(std::string_view name, uint64_t otherwise, uint64_t least = 0) const;
  uint64_t size(std::string_view name, uint64_t otherwise) const;
  std::string choice(std::string_view name, const Strings& allowed,
                     std::string_view otherwise) const;

  // As command-line words: --name or --name=value.
  Strings arguments() const;
  const std::vector<Item>& items() const { return items_; }
  bool operator==(const Options&) const = default;

 private:
  std::vector<Item> items_;
};

}  // namespace rp
