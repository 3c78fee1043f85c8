#include "scan/piece.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "record/json.h"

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

uint64_t count_in(const Value& value) {
  const auto count = value.is_number() ? parse_count(value.text()) : std::nullopt;
  if (!count) throw Error("a count is expected");
  return *count;
}

const std::vector<Member>& members_of(const Value& value, Arena& arena, std::vector<Member>& to) {
  if (value.kind != Kind::kObject || !value.text().ends_with('}')) throw Error("it is cut short");
  to.clear();
  json_members(value, arena, to);
  return to;
}

class PieceParser {
 public:
  Piece parse(std::string_view line) {
    arena_.clear();
    Piece piece;
    for (const auto& [key, value] : members_of(json_value(line, arena_), arena_, members_))
      take(key, value, piece);
    if (piece.path.empty()) throw Error("it names no file");
    if (piece.name.empty()) piece.name = piece.path;
    return piece;
  }

 private:
  void take(std::string_view key, const Value& value, Piece& piece) {
    const auto made = [](auto& optional) -> auto& {
      return optional ? *optional : optional.emplace();
    };
    if (key == "file") piece.path = value.text();
    if (key == "file_hex") piece.path = from_hex(value.text()).value_or("");
    if (key == "name") piece.name = value.text();
    if (key == "name_hex") piece.name = from_hex(value.text()).value_or("");
    if (key == "offset") made(piece.range).offset = count_in(value);
    if (key == "length") made(piece.range).length = count_in(value);
    if (key == "part") piece.part = Part::parse(value.text());
    if (key == "hollow") piece.hollow = value.is_true();
    if (key == "size") made(piece.expected).size = count_in(value);
    if (key != "segments") return;
    for (const auto& [index, digest] : members_of(value, arena_, segments_)) {
      made(piece.expected).segments[parse_count(index).value_or(0)] =
          Digest::parse(digest.text()).value_or(Digest());
    }
  }

  Arena arena_;
  std::vector<Member> members_;
  std::vector<Member> segments_;
};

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
  auto text = read_file(path == "-" ? "/dev/stdin" : path);
  if (!text) throw_errno(printable(path), ENOENT);
  // `find -print0` separates names by zero bytes.
  const char separator = text->find('\0') != std::string::npos ? '\0' : '\n';
  const size_t size = text->size();
  text->append(kPadding, separator);
  PieceParser parser;
  Pieces pieces;
  pieces.reserve(std::count(text->data(), text->data() + size, separator) + 1);
  for (size_t at = 0, number = 1; at < size; ++number) {
    std::string_view line(text->data() + at, text->find(separator, at) - at);
    at += line.size() + 1;
    if (separator == '\n' && line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty()) continue;
    try {
      const bool object = separator == '\n' && line.starts_with("{\"");
      pieces.push_back(object ? parser.parse(line) : Piece::whole(std::string(line)));
    } catch (const Error& error) {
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
