// libFuzzer's entry. $RP_FUZZ names the target, as does its directory in seeds/.
#include <functional>
#include <map>

#include "fuzz.h"

namespace rp::fuzz {
namespace {

using Target = std::function<void(std::string_view)>;

Target records(const Options& options) {
  return [options](std::string_view text) { check_records(options, text); };
}

Target chosen_target() {
  const std::map<std::string, Target> targets = {
      {"apache", records({{"format", "apache"}, {"extra", "a,b"}})},
      {"blast", records({{"format", "blast"}})},
      {"csv", records({{"format", "csv"}})},
      {"csv-decimal-comma", records({{"format", "csv"}, {"decimal-comma", ""}})},
      {"expression", check_expression},
      {"fasta", records({{"format", "fasta"}})},
      {"fastq", records({{"format", "fastq"}})},
      {"json-document", check_json_document},
      {"jsonl", records({{"format", "jsonl"}})},
      {"mzml", records({{"format", "mzml"}})},
      {"s3", check_reply},
      {"time", check_time},
      {"tsv", records({{"format", "tsv"}})},
  };
  const char* name = std::getenv("RP_FUZZ");
  if (name == nullptr || !targets.contains(name)) {
    report("RP_FUZZ must name a directory in tests/fuzz/seeds");
    std::_Exit(2);
  }
  return targets.at(name);
}

}  // namespace
}  // namespace rp::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const rp::fuzz::Target target = rp::fuzz::chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
