#include "scan/piece.h"

#include <simdjson.h>

#include "base/error.h"
#include "base/utf8.h"

namespace rp {
namespace {

std::optional<std::pair<uint64_t, uint64_t>> two_counts(std::string_view text, char separator) {
  const Strings halves = split(text, separator);
  const auto first = parse_count(halves.front());
  const auto second = parse_count(halves.back());
  if (halves.size() != 2 || !first || !second) return std::nullopt;
  return std::pair(*first, *second);
}

// JSON cannot hold a name that is not UTF-8, so such a name is given in hexadecimal too.
void append_name(Buffer& out, std::string_view key, std::string_view name) {
  out.append(cat('"', key, "\":", json_string(name)));
  if (!is_utf8(name)) out.append(cat(",\"", key, "_hex\":\"", to_hex(name), '"'));
}

Piece parse_piece(simdjson::dom::object object) {
  Piece piece;
  const auto made = [](auto& optional) -> auto& {
    return optional ? *optional : optional.emplace();
  };
  for (const auto [key, value] : object) {
    if (key == "file") piece.path = std::string_view(value);
    if (key == "file_hex") piece.path = from_hex(value).value_or("");
    if (key == "name") piece.name = std::string_view(value);
    if (key == "name_hex") piece.name = from_hex(value).value_or("");
    if (key == "offset") made(piece.range).offset = value;
    if (key == "length") made(piece.range).length = value;
    if (key == "part") piece.part = Part::parse(value);
    if (key == "hollow") piece.hollow = value;
    if (key == "size") made(piece.expected).size = value;
    if (key != "segments") continue;
    for (const auto [index, digest] : value.get_object()) {
      made(piece.expected).segments[parse_count(index).value_or(0)] =
          Digest::parse(digest).value_or(Digest());
    }
  }
  if (piece.name.empty()) piece.name = piece.path;
  return piece;
}

}  // namespace

Range Range::parse(std::string_view text) {
  const auto counts = two_counts(text, '+');
  if (!counts || counts->first + counts->second < counts->first) {
    throw UsageError("a range is OFFSET+LENGTH in bytes, not '", text, "'");
  }
  return {counts->first, counts->second};
}

Part Part::parse(std::string_view text) {
  const auto counts = two_counts(text, '/');
  if (!counts || counts->first < 1 || counts->first > counts->second) {
    throw UsageError("a part is K/N with K from 1 to N, not '", text, "'");
  }
  return {counts->first, counts->second};
}

Piece Piece::whole(const std::string& path) {
  return {.path = path, .name = path == "-" ? "(stdin)" : path};
}

Pieces read_piece_list(const std::string& path) {
  const auto text = read_file(path == "-" ? "/dev/stdin" : path);
  if (!text) throw_errno(printable(path), ENOENT);
  // `find -print0` separates names by zero bytes.
  const bool zeros = text->find('\0') != std::string::npos;
  simdjson::dom::parser parser;
  Pieces pieces;
  size_t number = 0;
  for (std::string& line : split(*text, zeros ? '\0' : '\n')) {
    ++number;
    if (!zeros && line.ends_with('\r')) line.pop_back();
    if (line.empty()) continue;
    try {
      const bool object = !zeros && line.starts_with("{\"");
      pieces.push_back(object ? parse_piece(parser.parse(line)) : Piece::whole(line));
    } catch (const simdjson::simdjson_error& error) {
      throw Error(printable(path), ':', number, ": not a line that rp-split wrote: ", error.what());
    }
  }
  return pieces;
}

void append_piece(Buffer& list, const Piece& piece) {
  list.append('{');
  append_name(list, "file", piece.path);
  if (piece.name != piece.path) {
    list.append(',');
    append_name(list, "name", piece.name);
  }
  if (piece.range) {
    list.append(cat(",\"offset\":", piece.range->offset, ",\"length\":", piece.range->length));
  }
  if (piece.part) list.append(cat(",\"part\":\"", piece.part->index, '/', piece.part->count, '"'));
  if (piece.hollow) list.append(",\"hollow\":true");
  if (piece.expected) {
    Strings segments;
    for (const auto& [index, digest] : piece.expected->segments) {
      segments.push_back(cat('"', index, "\":\"", digest.hex(), '"'));
    }
    list.append(
        cat(",\"size\":", piece.expected->size, ",\"segments\":{", join(segments, ","), '}'));
  }
  list.append("}\n");
}

}  // namespace rp
