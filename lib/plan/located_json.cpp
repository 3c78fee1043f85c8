#include "plan/located_json.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "base/utf8.h"
#include "io/transcode.h"

namespace rp {
namespace {

std::string read_text(const std::string& path) {
  const auto bytes = read_file(path);
  if (!bytes) throw UsageError(printable(path), ": no such pipeline file");
  const std::string_view encoding = marked_encoding(*bytes);
  if (encoding.empty()) return *bytes;
  Buffer text;
  transcode(prefixed_source(Buffer(*bytes), nullptr), encoding, path)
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

// The usual cause of a syntax error at `offset`; empty if it is none of those.
std::string_view habit_at(std::string_view text, size_t offset, std::string_view complaint) {
  const std::string_view rest = text.substr(offset);
  if ((rest.starts_with(']') || rest.starts_with('}')) &&
      trim(text.substr(0, offset)).ends_with(',')) {
    return "JSON allows no comma after the last item";
  }
  const auto mentions = [&](std::string_view words) {
    return complaint.find(words) != complaint.npos;
  };
  if (mentions("ill-formed UTF-8") || rest.starts_with('\0'))
    return "the file is not UTF-8; save it as that";
  if (mentions("after backslash")) return "a backslash in a string is written twice";
  if (rest.starts_with('#')) return "a comment starts with //";
  if (rest.starts_with("\u00a0")) return "this is a no-break space; type a plain one";
  if (rest.starts_with('\'') || rest.starts_with("\u201c") || rest.starts_with("\u201d") ||
      rest.starts_with("\u201e")) {
    return "JSON takes only straight double quotes, \"";
  }
  return "";
}

}  // namespace

LocatedJson::LocatedJson(const std::string& path) : name_(printable(path)) {
  const std::string text = read_text(path);
  std::istringstream stream(text);
  size_t counted = 0;
  size_t lines = 1;
  const auto line_at = [&](size_t offset) {  // Offsets never fall by a line.
    for (; counted < std::min(offset, text.size()); ++counted)
      lines += text[counted] == '\n' ? 1 : 0;
    return lines;
  };

  struct Open {
    std::string place;
    size_t elements = 0;
    std::string key_place;
    std::set<std::string> keys;  // None in an array.
  };
  std::vector<Open> open;
  const auto follow = [&](int depth, Json::parse_event_t event, Json& parsed) {
    using Event = Json::parse_event_t;
    constexpr int kDeepest = 64;
    // The last byte read may be the line feed that ends a number.
    const size_t line =
        line_at(size_t(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) - 1);
    if (depth > kDeepest) throw UsageError(name_, ':', line, ": nested deeper than ", kDeepest);
    if (event == Event::key) {
      open.back().key_place = child(open.back().place, parsed.get<std::string>());
      lines_.emplace(open.back().key_place, line);
      if (!open.back().keys.insert(parsed.get<std::string>()).second) {
        throw UsageError(name_, ':', line, ": the key ", parsed.dump(), " is given twice");
      }
    } else if (event == Event::object_end || event == Event::array_end) {
      open.pop_back();
    } else {
      std::string place = open.empty() ? "" : open.back().key_place;
      if (!open.empty() && open.back().keys.empty())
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
    const std::string_view habit = habit_at(text, offset, what);
    throw UsageError(name_, ':', line_at(offset), ": ",
                     printable(habit.empty() ? what.substr(what.find(": ") + 2) : habit),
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
