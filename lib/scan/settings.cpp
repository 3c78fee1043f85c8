#include "scan/settings.h"

#include "base/parallel.h"
#include "record/expression.h"

namespace rp {
namespace {

constexpr uint64_t kDefaultMemory = 384 * kMiB;
constexpr size_t kMostThreads = 1024;

BadPolicy bad_policy(const Options& options) {
  const std::string policy = options.choice("bad", {"fail", "skip"}, "");
  if (policy.empty()) return BadPolicy::kByFormat;
  return policy == "skip" ? BadPolicy::kSkip : BadPolicy::kFail;
}

}  // namespace

const OptionSpecs& reading_options() {
  static const OptionSpecs specs = [] {
    OptionSpecs all = format_options();
    all.insert(
        all.end(),
        {
            {"where", 0, Arity::kMany, "EXPR", "keep only the records for which EXPR is true"},
            {"bad", 0, Arity::kOne, "fail|skip",
             "stop at a malformed record, or set it aside (default: fail; skip for junk in logs)"},
            {"max-record", 0, Arity::kOne, "SIZE",
             "refuse a larger record (default 256M, at most 1G)"},
        });
    return all;
  }();
  return specs;
}

Settings::Settings(const Options& given)
    : options(given),
      where(given.all("where")),
      bad(bad_policy(given)),
      parse(given.has("parse")),
      max_record(given.size("max-record", 256 * kMiB)),
      threads(
          std::min(kMostThreads, given.has("jobs") ? given.count("jobs", 1, 1) : usable_cores())),
      memory(given.size("memory", kDefaultMemory)) {
  if (max_record > kGiB) throw UsageError("--max-record is at most 1G");
  if (const Format& format = format_of(""); !format.has_header && &format != &kRaw)
    shared_layout(format);
  FieldSet fields;
  for (const auto& condition : where) parse_expression(condition, fields);
}

LayoutPtr Settings::shared_layout(const Format& format) const {
  const std::lock_guard lock(mutex_);
  LayoutPtr& layout = layouts_[&format];
  if (!layout) layout = format.layout(options, "", true);
  return layout;
}

}  // namespace rp
