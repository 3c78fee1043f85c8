// Perl-compatible regular expressions over valid UTF-8. One object serves one thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/text.h"

namespace rp {

class Regex {
 public:
  struct NamedGroup {
    std::string name;
    size_t number;
  };

  // Throws UsageError. Without `captures`, plain parentheses only group, which is faster.
  explicit Regex(std::string_view pattern, bool captures = true);
  Regex(Regex&& other) noexcept;
  ~Regex();

  // Searches `text`. Throws Error if the search is given up.
  bool search(std::string_view text);
  // What every matching text starts with.
  std::string_view prefix() const { return prefix_; }

  // What a group of the last match holds; nothing if it took no part.
  std::optional<std::string_view> group(size_t number) const;
  // In the order of the pattern.
  std::vector<NamedGroup> named_groups() const;

 private:
  struct Compiled;

  std::unique_ptr<Compiled> compiled_;
  std::string prefix_;
  std::string_view subject_;
};

}  // namespace rp
