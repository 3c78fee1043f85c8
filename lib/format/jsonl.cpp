// JSON lines. One SIMD pass lists a block's brackets, line ends and likely keys. Walking that list
// checks each line's nesting and finds the wanted fields; only those are read in full.
#include <algorithm>
#include <array>
#include <deque>
#include <variant>

#include "format/formats.h"
#include "format/line_based.h"
#include "record/json.h"
#include "record/number.h"

namespace rp {
namespace {

// A key on the way to wanted fields.
struct Node {
  // A field that is this key's value, or is reached from it by an index.
  struct Target {
    size_t slot;
    std::span<const PathStep> rest;
    bool yields;  // A top-level key of the field's whole name goes first.
  };

  std::string key;
  std::string spelling;  // As a JSON string.
  uint64_t ending = 0;   // The last 8 bytes of `spelling`, and the mask of those that it has.
  uint64_t ending_mask = 0;
  mutable uint64_t met = 0;  // For a key with children: the line that last had it.
  Node* parent = nullptr;
  std::vector<Node*> children;
  std::vector<Target> targets;
};

const char* skip_blanks(const char* at) {
  while (*at == ' ' || *at == '\t' || *at == '\r') ++at;
  return at;
}

class JsonDecoder final : public Decoder {
 public:
  JsonDecoder(const Request& request, std::monostate /*settings*/)
      : fields_(request.fields), check_all_(request.check_all), literal_at_(fields_.size()) {
    for (size_t slot = 0; slot < fields_.size(); ++slot) {
      child(root(), fields_[slot].name).targets.push_back({slot, {}, false});
      std::span<const PathStep> rest = fields_[slot].path;
      Node* node = &root();
      for (; !rest.empty() && !rest[0].index; rest = rest.subspan(1))
        node = &child(*node, rest[0].key);
      if (node != &root()) node->targets.push_back({slot, rest, true});
    }
  }

  [[gnu::flatten]] void decode(const Block& block, Batch& batch) override {
    text_ = block.text.data();
    arena_ = &batch.arena;
    const JsonTraits traits = mark_json(block.text, key_ends_, events_, stops_);
    escapes_ = traits.backslash;
    const bool check_lines = check_all_ || (!traits.ascii && !is_utf8(block.text));
    const uint32_t* event = events_.all().data();
    uint32_t number = 0;
    for (const char* start = text_; start != block.text.end(); ++number) {
      Value* row = batch.start_row();
      const bool read = *start == '{' && read_object(event, row);
      while (text_[*event] != '\n') ++event;
      const std::string_view line = bare_line({start, text_ + *event++});
      if (read && !check_lines) {
        batch.add_row(line, number);
      } else {
        settle(line, number, read, batch);
      }
      start = text_ + event[-1] + 1;
    }
    batch.lines = number;
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    if (!check_all_ && !json_problem(row.text).empty()) return;
    const Value record = json_value(row.text, arena);
    if (record.kind == Kind::kObject) json_members(record, arena, members);
  }

  void append_json(const Row& row, Arena& /*arena*/, Buffer& out) override { out.append(row.text); }

 private:
  Node& root() { return nodes_.front(); }

  Node& child(Node& parent, const std::string& key) {
    for (Node* node : parent.children) {
      if (node->key == key) return *node;
    }
    Node& node =
        nodes_.emplace_back(Node{.key = key, .spelling = json_string(key), .parent = &parent});
    for (const char c : node.spelling) {
      node.ending = node.ending >> 8 | uint64_t{static_cast<uint8_t>(c)} << 56;
      node.ending_mask = node.ending_mask >> 8 | uint64_t{0xff} << 56;
    }
    const char last = node.spelling[node.spelling.size() - 2];
    if (key_ends_.find(last) == std::string::npos) key_ends_ += last;
    parent.children.push_back(&node);
    return node;
  }

  // Walks the events of a line that starts with '{', at most up to its line feed.
  [[gnu::always_inline]] bool read_object(const uint32_t*& cursor, Value* row) {
    const char* const text = text_;
    const Node* node = &root();
    size_t node_depth = 1;
    size_t depth = 0;
    ++serial_;
    for (const uint32_t* event = cursor;; ++event) {
      const char* at = text + *event;
      if (*at == ':') {
        const Node* found = depth == node_depth ? key_before(at, *node) : nullptr;
        if (found == nullptr) continue;
        const char* value = skip_blanks(at + 1);
        if (!found->targets.empty() && !read_targets(*found, value, event + 1, row)) return false;
        if (found->children.empty()) continue;
        // A repeated key hides all that was found under the first, which settle() sorts out.
        if (std::exchange(found->met, serial_) == serial_) return false;
        if (*value == '{') {
          node = found;
          ++node_depth;
        }
      } else if ((*at & 0x1f) == ('{' & 0x1f)) {
        if (depth == kMaxDepth) return false;
        open_[depth++] = *at;
      } else if (open_[--depth] + 2 != *at) {  // Also a line feed.
        return false;
      } else if (depth == 0) {
        cursor = event + 1;
        return *skip_blanks(at + 1) == '\n';
      } else if (depth < node_depth) {
        node = node->parent;
        --node_depth;
      }
    }
  }

  [[gnu::always_inline]] const Node* key_before(const char* colon, const Node& node) {
    if (colon[-1] != '"' || colon - text_ < 8) return spelled_key_before(colon, node);
    const auto ending = load<uint64_t>(colon - 8);
    for (const Node* candidate : node.children) {
      if ((ending & candidate->ending_mask) != candidate->ending) continue;
      const auto size = std::ssize(candidate->spelling);
      if (colon - text_ > size && colon[-size - 1] != '\\' &&
          (size <= 8 || std::string_view(colon - size, size) == candidate->spelling)) {
        return candidate;
      }
    }
    if (!escapes_) return nullptr;
    // A key that starts within the last 50 bytes, and holds no mark but its quotes, has no escape.
    const size_t from = std::max<ptrdiff_t>(colon - text_ - 51, 0);
    const uint64_t before = stops_.window(from) & ((uint64_t{1} << (colon - 1 - text_ - from)) - 1);
    const char* open = text_ + from + std::bit_width(before) - 1;
    return before > 1 && *open == '"' && open[-1] != '\\' ? nullptr
                                                          : spelled_key_before(colon, node);
  }

  // For a key with escapes, or with space before its colon.
  [[gnu::noinline]] const Node* spelled_key_before(const char* colon, const Node& node) {
    const char* close = colon - 1;
    while (is_space(*close)) --close;
    if (*close != '"') return nullptr;
    const char* open = close - 1;
    bool escaped = false;
    for (; open > text_ && (*open != '"' || open[-1] == '\\'); --open) escaped |= *open == '\\';
    const auto key = escaped ? decode_json_string({open, close + 1}, *arena_)
                             : std::string_view(open + 1, close);
    const auto found = std::find_if(node.children.begin(), node.children.end(),
                                    [&](const Node* candidate) { return candidate->key == key; });
    return found == node.children.end() ? nullptr : *found;
  }

  [[gnu::always_inline]] bool read_targets(const Node& node, const char* at, const uint32_t* event,
                                           Value* row) {
    Value value;
    const char* end = read_value(at, event, value);
    if (end == nullptr) return false;
    end = skip_blanks(end);
    if (*end != ',' && *end != '}') return false;
    for (const Node::Target& target : node.targets) {
      if (!target.yields) {
        row[target.slot] = value;
        literal_at_[target.slot] = serial_;
      } else if (literal_at_[target.slot] != serial_) {
        row[target.slot] = target.rest.empty() ? value : descend(value, target.rest, *arena_);
      }
    }
    return true;
  }

  // Returns the end of the value, or null if it is malformed. `event` is the first not before it.
  [[gnu::always_inline]] const char* read_value(const char* at, const uint32_t* event,
                                                Value& value) {
    if (*at == '"') {
      const char* stop = text_ + stops_.next(at + 1 - text_);
      if (*stop != '"') return read_rare_value(at, event, value);
      value = Value::string({at + 1, stop});
      return stop + 1;
    }
    if (is_digit(*at) || *at == '-') return scan_padded_number(at, value);  // A line feed ends it.
    return read_rare_value(at, event, value);
  }

  [[gnu::noinline]] const char* read_rare_value(const char* at, const uint32_t* event,
                                                Value& value) {
    for (const std::string_view word : {"null", "true", "false"}) {
      if (std::string_view(at, word.size()) != word) continue;
      value = word[0] == 'n' ? Value::null() : Value::boolean(word[0] == 't');
      return at + word.size();
    }
    if (*at == '"') {
      const char* end = skip_json_string(at, text_ + *event);
      const auto decoded = decode_json_string({at, end}, *arena_);
      value = Value::string(decoded.value_or(""));
      return decoded ? end : nullptr;
    }
    if (text_ + *event != at) return nullptr;
    for (int depth = 0; text_[*event] != '\n'; ++event) {
      if (text_[*event] != ':') depth += (text_[*event] & 2) != 0 ? 1 : -1;
      if (depth > 0) continue;
      const std::string_view container(at, text_ + *event + 1);
      if (!json_problem(container).empty()) break;
      value = json_value(container, *arena_);
      return container.end();
    }
    return nullptr;
  }

  // Decides about a line that is blank, malformed, not an object, or to be checked in full.
  [[gnu::noinline]] void settle(std::string_view line, uint32_t number, bool read, Batch& batch) {
    if (trim(line).empty()) return;
    const std::string_view problem = read && !check_all_ && is_utf8(line) ? "" : json_problem(line);
    if (!problem.empty()) {
      batch.reject(line, number, cat(problem, advice(trim(line)))).pardonable = problem != kTooDeep;
      return;
    }
    if (!read) read_checked(json_value(line, batch.arena), batch.start_row());
    batch.add_row(line, number);
  }

  void read_checked(const Value& record, Value* row) {
    for (size_t slot = 0; slot < fields_.size(); ++slot) {
      const PathStep whole_name{fields_[slot].name, std::nullopt};
      row[slot] = descend(record, {&whole_name, 1}, *arena_);
      if (row[slot].kind == Kind::kMissing && !fields_[slot].path.empty()) {
        row[slot] = descend(record, fields_[slot].path, *arena_);
      }
    }
  }

  static std::string_view advice(std::string_view line) {
    if (line == "[" || line == "{")
      return "; each record must be on one line, as `jq -c` writes it";
    if (line.ends_with(",") || line.ends_with(",}"))
      return "; it has a comma too many, or is cut short";
    for (const std::string_view word : {":NaN", ": NaN", "Infinity,", "Infinity}"}) {
      if (line.find(word) != std::string_view::npos)
        return "; NaN and Infinity are not JSON, so write null";
    }
    if (line.find('\0') != std::string_view::npos)
      return "; it holds zero bytes, as UTF-16 does (--encoding UTF-16LE)";
    if (line.find("] \"") != std::string_view::npos && line[0] != '{') {
      return "; an access log needs the format apache";
    }
    return line[0] == '{' || line[0] == '[' ? "" : "; name the format if it is not JSON lines";
  }

  const FieldSet& fields_;
  bool check_all_;
  std::deque<Node> nodes_{1};
  std::string key_ends_;
  uint64_t serial_ = 0;               // Counts lines.
  std::vector<uint64_t> literal_at_;  // By slot: the line that last had the whole name as a key.
  std::array<char, kMaxDepth> open_{};

  // About the current block.
  const char* text_ = nullptr;
  Offsets events_;
  Marks stops_;
  bool escapes_ = false;
  Arena* arena_ = nullptr;
};

LayoutPtr layout(const Options& /*options*/, std::string_view /*head*/, bool /*whole*/) {
  return std::make_shared<LineLayout<JsonDecoder, std::monostate>>(std::monostate());
}

}  // namespace

const Format kJsonLines = {
    .name = "jsonl", .aliases = "ndjson json", .extensions = "jsonl ndjson json", .layout = layout};

}  // namespace rp
