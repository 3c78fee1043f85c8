#include <doctest/doctest.h>

#include <algorithm>

#include "base/marks.h"
#include "dice.h"

namespace rp {
namespace {

using Places = std::vector<uint32_t>;

Places places_of(std::string_view text, std::string_view bytes) {
  Places places;
  for (uint32_t at = 0; at < text.size(); ++at) {
    if (bytes.find(text[at]) != std::string_view::npos) places.push_back(at);
  }
  return places;
}

Places listed(const Offsets& offsets) { return {offsets.all().begin(), offsets.all().end()}; }

Places listed(const Marks& marks, size_t size) {
  Places places;
  for (size_t at = marks.next(0); at < size; at = marks.next(at + 1)) places.push_back(at);
  return places;
}

// What follows the text would be noticed, if it were looked at.
Buffer padded(const std::string& text) {
  Buffer buffer(text + std::string(kPadding, '\n'));
  buffer.truncate(text.size());
  return buffer;
}

TEST_CASE("bytes are found where a plain loop finds them") {
  Dice dice;
  Offsets found;
  for (size_t size = 0; size < 600; ++size) {
    const Buffer buffer = padded(dice.text(size % 3 == 0 ? "\n" : "abcdefgh \"\n\\\xe9", size));
    const std::string_view text = buffer.view();
    const TextTraits traits = find_bytes(text, "\n", found);
    REQUIRE(listed(found) == places_of(text, "\n"));
    REQUIRE(traits.ascii == places_of(text, "\xe9").empty());
    find_bytes(text, "\na\xe9", found);
    REQUIRE(listed(found) == places_of(text, "\na\xe9"));
  }
}

// Line feeds, and the brackets and colons outside strings.
Places json_events(std::string_view text) {
  Places events;
  bool inside = false;
  bool escaped = false;
  for (uint32_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    inside = c != '\n' && inside != (c == '"' && !escaped);
    escaped = c == '\\' && !escaped;
    if (!inside && std::string_view("\n[]{}:").find(c) != std::string_view::npos)
      events.push_back(at);
  }
  return events;
}

TEST_CASE("JSON events are those of a plain loop, less the colons of unwanted keys") {
  Dice dice;
  Offsets events;
  Marks stops;
  for (size_t round = 0; round < 3000; ++round) {
    const std::string_view alphabet = round % 2 == 0 ? "kkxxx\"\"\"::[]{}\n" : "k\\\\\\\":{\t\n";
    const Buffer buffer = padded(dice.text(alphabet, dice.below(400)));
    const std::string_view text = buffer.view();
    REQUIRE(mark_json(text, "k", events, stops).backslash == !places_of(text, "\\").empty());
    REQUIRE(listed(stops, text.size()) == places_of(text, "\"\\\t\n"));
    const Places found = listed(events);
    Places wanted = json_events(text);
    std::erase_if(wanted, [&](uint32_t at) {
      return text.substr(0, at + 1).ends_with("\":") && !text.substr(0, at).ends_with("k\"") &&
             !std::binary_search(found.begin(), found.end(), at);
    });
    REQUIRE(found == wanted);
  }
}

}  // namespace
}  // namespace rp
