#include "format/idle_options.h"

#include "format/formats.h"

namespace rp {

Strings idle_options(const Options& options, const std::set<const Format*>& formats) {
  Strings warnings;
  const auto check = [&](std::string_view name, bool used, std::string_view owners) {
    if (used || formats.empty() || !options.has(name)) return;
    warnings.push_back(cat("warning: '", name, "' is for ", owners,
                           ", and has no effect on the format ", (*formats.begin())->name));
  };
  check("extra", formats.contains(&kApache), "apache");
  for (const std::string_view name : {"strings", "delimiter", "skip-lines", "decimal-comma"}) {
    check(name, formats.contains(&kCsv) || formats.contains(&kTsv), "csv and tsv");
  }
  return warnings;
}

}  // namespace rp
