// Writes the benchmark's inputs, and the sample in data/.
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <span>

#include "data/events.h"
#include "data/logs.h"
#include "data/science.h"
#include "data/shapes.h"

namespace bench {
namespace {

struct Kind {
  std::function<void(Dice&, uint64_t index, Text&)> record;
  std::string_view header, footer;
};

void write_files(const Kind& kind, Dice dice, uint64_t records, std::span<char*> paths) {
  uint64_t index = 0;
  for (size_t i = 0; i < paths.size(); ++i) {
    std::ofstream file(paths[i], std::ios::binary);
    Text text{std::string(kind.header)};
    for (const uint64_t end = records * (i + 1) / paths.size(); index < end && file; ++index) {
      kind.record(dice, index, text);
      if (text.bytes.size() < (1 << 20)) continue;
      file << text.bytes;
      text.bytes.clear();
    }
    file << text.bytes << kind.footer;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), paths[i]);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const std::map<std::string_view, Kind> kinds = {
      {"log", {Log(true)}},
      {"clean-log", {Log(false)}},
      {"events", {json_event}},
      {"csv-events", {csv_event, "time,id,action,country,user,tags,bytes,score,text\n"}},
      {"users", {user}},
      {"reads", {sequencing_read}},
      {"proteins", {protein}},
      {"spectra", {spectrum, kMzmlHeader, kMzmlFooter}},
      {"alignments", {alignment}},
      {"orders", {order}},
      {"shops", {shop}},
      {"readings", {reading}},
      {"documents", {document}},
      {"urls", {url_line}},
      {"tabs", {tab_separated, "id\tcity\turl\tcents\n"}},
      {"service-log", {service_line}}};
  if (argc < 5 || !kinds.contains(argv[1])) {
    std::cerr << "Usage: make_data KIND SEED RECORDS FILE...\n"
                 "Shares RECORDS records evenly among the files. The kinds:";
    for (const auto& [name, kind] : kinds) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  try {
    write_files(kinds.at(argv[1]), Dice(std::stoull(argv[2])), std::stoull(argv[3]),
                {argv + 4, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "make_data: " << error.what() << '\n';
    return 1;
  }
}
