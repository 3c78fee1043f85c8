#include "format/reflow.h"

#include "base/error.h"
#include "format/line_based.h"
#include "io/transcode.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kLongestLook = 64 * kKiB;

class LineFeeder final : public Converter {
 public:
  using Converter::Converter;

 private:
  size_t convert(std::string_view input, bool /*more*/, Buffer& output) override {
    for (const char c : input) {
      if (c != '\n' || !after_cr_) output.append(c == '\r' ? '\n' : c);
      after_cr_ = c == '\r';
    }
    return input.size();
  }

  bool after_cr_ = false;
};

// Follows only strings and nesting. The decoder checks each record as it does any line.
class JsonLiner final : public Converter {
 public:
  JsonLiner(SourcePtr source, std::string name)
      : Converter(std::move(source)), name_(std::move(name)) {}

 private:
  size_t convert(std::string_view input, bool more, Buffer& output) override {
    for (const char c : input) {
      if (in_string_) {
        take_in_string(c, output);
      } else if (is_space(c)) {
        if (c == '\n') ++line_;
        spaced_ = true;
      } else {
        take(c, output);
      }
    }
    if (!more && (in_array_ || in_string_ || depth_ > 0)) fail("the JSON document is cut short");
    return input.size();
  }

  void take_in_string(char c, Buffer& output) {
    if (c == '\n') fail("a JSON string is not closed");
    in_string_ = escaped_ || c != '"';
    escaped_ = !escaped_ && c == '\\';
    output.append(c);
  }

  void take(char c, Buffer& output) {
    const bool closes = c == ']' || c == '}';
    const bool in_word = std::string_view("[]{}:,\"").find(c) == kNowhere;
    // Dropping the space in `1 2` would make one number of a mistake.
    const bool parted = std::exchange(spaced_, false) && in_word && in_word_;
    in_word_ = in_word;
    if (depth_ == 0) {
      if (c == ',' || c == (in_array_ ? ']' : '[')) {
        in_array_ = c == ',' ? in_array_ : !in_array_;
        return end_record(output);
      }
      if (closes) fail(cat("this '", c, "' closes nothing"));
      if (!in_array_ && parted) end_record(output);
      for (; !in_record_ && written_lines_ < line_; ++written_lines_) output.append('\n');
    }
    if (parted && in_record_) output.append(' ');
    output.append(c);
    in_record_ = true;
    in_string_ = c == '"';
    if (c == '[' || c == '{') ++depth_;
    if (closes && --depth_ == 0) end_record(output);
  }

  void end_record(Buffer& output) {
    if (!std::exchange(in_record_, false)) return;
    output.append('\n');
    ++written_lines_;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(name_, ':', line_ + 1, ": ", problem);
  }

  std::string name_;
  uint64_t line_ = 0;
  uint64_t written_lines_ = 0;
  uint64_t depth_ = 0;     // Within the record.
  bool in_array_ = false;  // The one that holds the records.
  bool in_record_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_word_ = false;  // The last character outside strings belongs to a number or a keyword.
  bool spaced_ = false;   // White space has followed it.
};

}  // namespace

bool shows_its_lines(std::string_view head) {
  if (head.size() >= kLongestLook) return true;
  const size_t first = head.find_first_not_of(" \t\r\n");
  return first != kNowhere &&
         head.find('\n', head.find_first_not_of(" \t\r\n", first + 1)) != kNowhere;
}

bool lines_end_in_cr(std::string_view head) {
  head = head.substr(0, kLongestLook);
  return head.find('\n') == kNowhere && head.find('\r') < head.size() - 1;
}

SourcePtr with_line_feeds(SourcePtr source) {
  return std::make_unique<LineFeeder>(std::move(source));
}

bool is_json_document(std::string_view head, std::string_view path) {
  head = trim(head.substr(0, kLongestLook));
  if (head.size() < 2) return false;
  const std::string_view line = trim(head.substr(0, head.find('\n')));
  const char second = trim(head.substr(1))[0];
  if (line == "{") return second == '"' || second == '}';
  if (line == "[") return true;
  if (head[0] != '[' || (second != '{' && second != ']')) return false;
  const bool goes_on = line.size() < head.size() && (line.ends_with('{') || line.ends_with(','));
  return goes_on || ascii_lower(without_compression_extension(path)).ends_with(".json");
}

SourcePtr as_json_lines(SourcePtr source, const std::string& name) {
  return std::make_unique<JsonLiner>(std::move(source), name);
}

}  // namespace rp
