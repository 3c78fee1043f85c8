#include "plan/located_json.h"

#include <algorithm>
#include <sstream>

#include "base/utf8.h"
#include "io/spool.h"
#include "io/transcode.h"

namespace rp {
namespace {

std::string read_text(const std::string& path) {
  const auto bytes = read_file(path);
  if (!bytes) throw UsageError(printable(path), ": no such pipeline file");
  if (!bytes->starts_with("\xff\xfe") && !bytes->starts_with("\xfe\xff")) return *bytes;
  Buffer text;
  transcode(prefixed_source(Buffer(*bytes), nullptr), "UTF-16", path)
      ->fill(text, 2 * bytes->size());
  return std::string(text.view());
}

// The line of `offset`, and a caret under it.
std::string point_at(std::string_view text, size_t offset) {
  const size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const size_t from = std::max(start, offset - std::min<size_t>(offset, 60));
  std::string line(text.substr(from, std::min(text.find('\n', offset), offset + 20) - from));
  std::replace_if(line.begin(), line.end(), is_space, ' ');
  return cat("\n  ", printable(line), "\n  ",
             std::string(count_characters(line.substr(0, offset - from)), ' '), '^');
}

}  // namespace

LocatedJson::LocatedJson(const std::string& path) : name_(printable(path)) {
  const std::string text = read_text(path);
  std::istringstream stream(text);
  const auto line_at = [&](size_t offset) {
    return 1 + std::count(text.begin(),
                          text.begin() + std::min<ptrdiff_t>(offset, std::ssize(text)), '\n');
  };

  struct Open {
    std::string place;
    size_t elements = 0;
    std::string key_place;  // Empty in an array.
  };
  std::vector<Open> open;
  const auto follow = [&](int depth, Json::parse_event_t event, Json& parsed) {
    using Event = Json::parse_event_t;
    constexpr int kDeepest = 64;
    if (depth > kDeepest) throw UsageError(name_, ": nested deeper than ", kDeepest);
    // The last byte read may be the line feed that ends a number.
    const size_t line =
        line_at(size_t(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) - 1);
    if (event == Event::key) {
      open.back().key_place = child(open.back().place, parsed.get<std::string>());
      if (!lines_.emplace(open.back().key_place, line).second) {
        throw UsageError(name_, ':', line, ": the key ", parsed.dump(), " is given twice");
      }
    } else if (event == Event::object_end || event == Event::array_end) {
      open.pop_back();
    } else {
      std::string place = open.empty() ? "" : open.back().key_place;
      if (!open.empty() && place.empty())
        place = cat(open.back().place, '[', open.back().elements++, ']');
      lines_.emplace(place, line);
      if (event != Event::value) open.push_back({place});
    }
    return true;
  };
  try {
    root_ = Json::parse(stream, follow, true, true);
  } catch (const Json::parse_error& error) {
    const std::string_view what = error.what();
    const size_t offset = std::min(error.byte - 1, text.size());
    const bool comma = trim(std::string_view(text).substr(0, offset)).ends_with(',') &&
                       std::string_view("]}").find(text[offset]) != std::string_view::npos;
    throw UsageError(name_, ':', line_at(offset), ": ",
                     comma ? "JSON allows no comma after the last item"
                           : printable(what.substr(what.find(": ") + 2)),
                     point_at(text, offset));
  } catch (const Json::exception& error) {
    throw UsageError(name_, ": ", error.what());
  }
}

std::string LocatedJson::locate(const std::string& place) const {
  const auto found = lines_.find(place);
  return cat(name_, ':', found == lines_.end() ? 1 : found->second);
}

}  // namespace rp
