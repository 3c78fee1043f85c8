// Indented JSON and arrays of records, against simdjson reading the whole document.
#include <simdjson.h>

#include "format/reflow.h"
#include "fuzz.h"

namespace rp::fuzz {
namespace {

// Nothing if the document is refused. Its first `head` bytes arrive alone.
std::optional<std::string> lines_of(std::string_view text, size_t head) {
  const SourcePtr lines =
      as_json_lines(prefixed_source(Buffer(text.substr(0, head)),
                                    prefixed_source(Buffer(text.substr(head)), nullptr)),
                    "a.json");
  Buffer all;
  try {
    while (lines->read_into(all, 100) > 0) continue;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::string(all.view());
}

}  // namespace

void check_json_document(std::string_view text) {
  is_json_document(text, "a.json");
  const auto lines = lines_of(text, 0);
  require(lines == lines_of(text, text.size() / 2), "it does not matter how the bytes arrive");

  static simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return;
  require(lines.has_value(), "a valid document is read");
  Strings expected;
  if (root.is_array()) {
    for (const simdjson::dom::element element : root) expected.push_back(simdjson::minify(element));
  } else {
    expected.push_back(simdjson::minify(root));
  }
  Strings found;
  for (const std::string& line : split(lines.value_or(""), '\n')) {
    if (line.empty()) continue;
    require(parser.parse(line).get(root) == simdjson::SUCCESS, "each line is JSON", line);
    found.push_back(simdjson::minify(root));
  }
  require_equal(join(expected, "\n"), join(found, "\n"), "each element is a line");
}

}  // namespace rp::fuzz
