// Access logs in the common and combined formats of Apache and nginx:
//   [vhost] host logname user [timestamp] "request" status bytes "referer" "useragent" extra...
// Only the timestamp and the quote after it make a line a log line. The rest is read as far as the
// wanted fields need, and what is absent is null.
#include <algorithm>

#include "format/formats.h"
#include "format/line_based.h"
#include "format/log_line.h"
#include "record/number.h"
#include "record/time.h"

namespace rp {
namespace {

enum Column : size_t {
  kVhost,
  kHost,
  kLogname,
  kUser,
  kTimestamp,
  kMethod,
  kPath,
  kProtocol,
  kStatus,
  kBytes,
  kReferer,
  kUseragent,
  kTime,
  kFirstExtra
};
constexpr std::string_view kNames[] = {"vhost",   "host",      "logname",  "user",   "timestamp",
                                       "method",  "path",      "protocol", "status", "bytes",
                                       "referer", "useragent", "time"};
constexpr std::ptrdiff_t kUsualQuotes = 6;

// Which columns to read, and where in a row they go.
struct Selection {
  std::vector<int> slots;  // By column; -1 if it is not wanted.
  bool client = false;     // Any of those before the timestamp.
  size_t tail_end = 0;     // Past the last of those after the request.

  explicit Selection(std::vector<int> by_column) : slots(std::move(by_column)) {
    for (size_t column = 0; column < slots.size(); ++column) {
      if (slots[column] < 0 || column == kTime) continue;
      client = client || column < kTimestamp;
      if (column >= kStatus) tail_end = column + 1;
    }
  }
};

class ApacheDecoder final : public Decoder {
 public:
  ApacheDecoder(const Request& request, const Strings& names)
      : names_(names),
        wanted_(slots([&](size_t c) { return request.fields.slot_of(names[c]); })),
        all_(slots([](size_t column) { return std::optional(column); })),
        values_(names.size()) {}

  [[gnu::flatten]] void decode(const Block& block, Batch& batch) override {
    text_ = block.text.data();
    repair_.start(block.text, find_bytes(block.text, "\"\\\n", marks_));
    arena_ = &batch.arena;
    const uint32_t* mark = cursor_ = marks_.all().data();
    uint32_t number = 0;
    for (const char* start = text_; start != block.text.end();
         ++number, start = text_ + *mark++ + 1) {
      const uint32_t* first = mark;
      while (text_[*mark] != '\n') ++mark;
      const std::string_view line = bare_line({start, text_ + *mark});
      if (mark - first > kUsualQuotes && holds_several_lines(line)) {
        batch.reject(line, number, "holds several lines that end in CR alone");
      } else if (parse(line, first, wanted_, batch.start_row())) {
        batch.add_row(line, number);
      } else if (!trim(line).empty()) {
        batch.reject(line, number, why_no_log_line(line));
      }
    }
    batch.lines = number;
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    arena_ = &arena;
    values_[kVhost] = {};
    if (text_ + *cursor_ > row.text.end()) cursor_ = marks_.all().data();  // Rows mostly ascend.
    while (text_ + *cursor_ < row.text.begin()) ++cursor_;
    parse(row.text, cursor_, all_, values_.data());
    for (size_t c = 0; c < names_.size(); ++c) members.push_back({names_[c], values_[c]});
  }

 private:
  template <class SlotOf>
  std::vector<int> slots(const SlotOf& slot_of) const {
    std::vector<int> slots;
    for (size_t c = 0; c < names_.size(); ++c)
      slots.push_back(static_cast<int>(slot_of(c).value_or(-1)));
    return slots;
  }

  // `mark` is the line's first.
  [[gnu::always_inline]] bool parse(std::string_view line, const uint32_t* mark,
                                    const Selection& selection, Value* row) {
    const char* end = line.end();
    const char* quote = std::min(text_ + *mark, end);
    plain_ = !repair_.needed();
    std::string_view stamp;
    constexpr size_t kUsual = sizeof "10/Oct/2000:13:55:36 -0700" - 1;
    if (quote - line.begin() > std::ptrdiff_t{kUsual + 3} && *quote != '\\' && quote[-2] == ']' &&
        quote[-29] == '[' && quote[-26] == '/' && quote[-17] == ':') {
      stamp = {quote - 2 - kUsual, kUsual};
    } else {
      plain_ = false;
      stamp = find_timestamp(line);
      if (stamp.empty()) return false;
      quote = std::find(stamp.end(), end, '"');
    }
    const int* slots = selection.slots.data();
    const auto set = [&](Column column, const auto& value) {
      if (slots[column] >= 0) row[slots[column]] = value();
    };
    if (selection.client) read_client({line.begin(), stamp.begin() - 1}, slots, row);
    set(kTimestamp, [&] { return text(stamp); });
    set(kTime, [&] { return iso_time(stamp); });

    const char* request = std::min(quote + 1, end);
    const char* close = closing_quote(request, end, mark);
    const char* space = next_space(request, close);
    const char* path = std::min(space + 1, close);
    const char* path_end = protocol_start({path, close});
    set(kMethod, [&] { return space == close ? Value::null() : text({request, space}); });
    set(kPath, [&] { return text({path, path_end}); });
    set(kProtocol, [&] { return text({std::min(path_end + 1, close), close}); });
    if (selection.tail_end > 0) read_tail({std::min(close + 1, end), end}, mark, selection, row);
    return true;
  }

  // A quote closes its field if it is not escaped and a space follows; `end` if none does.
  const char* closing_quote(const char* from, const char* end, const uint32_t*& mark) {
    while (from < end) {
      while (text_ + *mark < from) ++mark;
      const char* stop = std::min(text_ + *mark, end);
      if (stop == end || (*stop == '"' && (stop[1] == ' ' || stop + 1 == end))) return stop;
      plain_ = plain_ && *stop == '"';
      from = stop + (*stop == '"' ? 1 : 2);
    }
    return end;
  }

  // The logname is nearly always "-", which tells a virtual host from a user name with a space.
  [[gnu::noinline]] void read_client(std::string_view client, const int* slots, Value* row) {
    split_client(client, words_);
    size_t logname = 1;
    while (logname + 2 < words_.size() && words_[logname] != "-") ++logname;
    if (logname == 2 && slots[kVhost] >= 0) row[slots[kVhost]] = text(words_[0]);
    if (slots[kHost] >= 0) row[slots[kHost]] = text(words_[logname - 1]);
    if (slots[kLogname] >= 0) row[slots[kLogname]] = text(words_[logname]);
    if (slots[kUser] >= 0)
      row[slots[kUser]] = text({words_[logname + 1].begin(), words_.back().end()});
  }

  void read_tail(std::string_view tail, const uint32_t* mark, const Selection& selection,
                 Value* row) {
    const char* at = tail.begin();
    for (size_t column = kStatus; column < selection.tail_end; ++column) {
      if (column == kTime) continue;
      while (at < tail.end() && *at == ' ') ++at;
      const bool quoted = at < tail.end() && *at == '"';
      const char* stop =
          quoted ? closing_quote(++at, tail.end(), mark) : end_of_list(at, tail.end());
      // In the common format, further fields follow the bytes at once.
      const bool absent = !quoted && (column == kReferer || column == kUseragent) &&
                          std::string_view(at, stop) != "-";
      if (const int slot = selection.slots[column]; slot >= 0) {
        row[slot] = absent ? Value::null() : tail_value(column, {at, stop});
      }
      if (!absent) at = std::min(stop + 1, tail.end());
    }
  }

  Value tail_value(size_t column, std::string_view field) {
    if (column == kReferer || column == kUseragent) return text(field);
    const Value cell = typed_cell(field);
    if (cell.is_number()) return cell;
    plain_ = false;  // Escapes were noticed only between quotes.
    return column >= kFirstExtra ? text(field) : Value::null();
  }

  Value text(std::string_view field) {
    if (field.size() <= 1 && (field.empty() || field[0] == '-')) return Value::null();
    return Value::string(plain_ ? field : clean(field));
  }

  // Undoes \" and \\, and spells out stray bytes.
  [[gnu::noinline]] std::string_view clean(std::string_view field) {
    if (field.find('\\') != std::string_view::npos) {
      char* const begin = arena_->allocate(field.size());
      char* to = begin;
      for (const char* at = field.begin(); at != field.end(); ++at) {
        if (*at == '\\' && at + 1 != field.end() && (at[1] == '"' || at[1] == '\\')) ++at;
        *to++ = *at;
      }
      field = {begin, to};
    }
    return repair_(field, *arena_);
  }

  Value iso_time(std::string_view stamp) {
    if (stamp != last_stamp_) {
      last_stamp_ = stamp;
      last_seconds_ = parse_log_time(stamp);
    }
    if (!last_seconds_) return Value::null();
    char* to = arena_->allocate(kIsoTimeSize);
    write_iso_time(*last_seconds_, to);
    return Value::string({to, kIsoTimeSize});
  }

  Strings names_;
  Selection wanted_;
  Selection all_;
  std::vector<Value> values_;
  std::vector<std::string_view> words_;
  std::string last_stamp_;
  std::optional<int64_t> last_seconds_;

  // About the current block.
  const char* text_ = nullptr;
  Offsets marks_;  // Quotes, backslashes and line feeds.
  const uint32_t* cursor_ = nullptr;
  TextRepair repair_;
  bool plain_ = true;  // So far, the current line has no escape and no stray byte.
  Arena* arena_ = nullptr;
};

LayoutPtr layout(const Options& options, std::string_view /*head*/, bool /*whole*/) {
  Strings names(std::begin(kNames), std::end(kNames));
  for (const auto& list : options.all("extra")) {
    for (const auto& name : split_field_list(repair_utf8(list))) {
      if (name.empty() || std::find(names.begin(), names.end(), name) != names.end()) {
        throw UsageError("extra fields need names of their own, and '", name, "' is none");
      }
      names.push_back(name);
    }
  }
  return std::make_shared<LineLayout<ApacheDecoder, Strings>>(names);
}

}  // namespace

const Format kApache = {.name = "apache", .aliases = "nginx", .lenient = true, .layout = layout};

}  // namespace rp
