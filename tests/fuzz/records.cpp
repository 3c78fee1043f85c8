// What holds for every format, whatever a file contains.
#include <algorithm>
#include <set>

#include "format/formats.h"
#include "format/line_based.h"
#include "fuzz.h"
#include "record/json.h"

namespace rp::fuzz {
namespace {

struct Record {
  std::string text;
  uint64_t line;
  std::string json;
};

struct Reading {
  std::vector<Record> records;
  std::string rejects;  // Their lines.
  uint64_t lines = 0;

  std::string listing() const {
    std::string all;
    for (const Record& record : records) all += cat(record.line, ' ', record.json, '\n');
    return all;
  }
};

class Written final : public Sink {
 public:
  void write(std::string_view bytes) override { text.append(bytes); }
  Buffer text;
};

// A file's layout, and the text after its header.
struct Opened {
  LayoutPtr layout;
  std::string_view body;

  Opened(const Options& options, std::string_view text) {
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    const Format& format = format_for(options, "");
    layout = format.layout(options, format.has_header ? text : "", true);
    body = text.substr(layout->header_size());
  }
};

std::string json_of(const Value& value) {
  Buffer json;
  append_json(json, value);
  return std::string(json.view());
}

// The value of a field, by way of all the fields of its record.
Value look_up(const Field& field, const std::vector<Member>& members, Arena& arena) {
  const auto named = [&](std::string_view name) {
    const auto found = std::find_if(members.rbegin(), members.rend(),
                                    [&](const Member& member) { return member.name == name; });
    return found == members.rend() ? Value() : found->value;
  };
  const Value whole = named(field.name);
  if (whole.kind != Kind::kMissing || field.path.empty()) return whole;
  return descend(named(field.path[0].key), std::span(field.path).subspan(1), arena);
}

// Fields that the seeds have. An input's size picks some, since decoders stop at the last wanted.
FieldSet some_fields(size_t size) {
  constexpr std::string_view kNames[] = {"a",      "b",         "id",        "a.b",  "a.b[1]",
                                         "length", "sequence",  "quality",   "tic",  "status",
                                         "host",   "time",      "column_3",  "path", "score",
                                         "rt",     "useragent", "a long key"};
  FieldSet fields;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (size % 3 == 0 || (size + i) % 4 == 0) fields.add(kNames[i], Need::kOptional);
  }
  return fields;
}

void decode(Decoder& decoder, const Request& request, std::string_view text, bool last,
            Reading& reading) {
  static Batch batch;
  Buffer block(text);  // No larger than it must be, so that reading past its padding is caught.
  if (!text.empty() && !text.ends_with('\n')) block.append('\n');
  if (text.empty() && !last) return;
  batch.reset(request.fields.size());
  decoder.decode({block.view(), last}, batch);
  for (size_t index = 0; index < batch.rows.size(); ++index) {
    const Row& row = batch.rows[index];
    Buffer json;
    decoder.append_json(row, batch.arena, json);
    reading.records.push_back(
        {std::string(row.text), reading.lines + row.line, std::string(json.view())});
    if (!request.check_all && !json_problem(json.view()).empty()) continue;
    require(json_problem(json.view()).empty(), "a record is valid JSON", json.view());
    std::vector<Member> members;
    decoder.members(row, batch.arena, members);
    for (size_t slot = 0; slot < request.fields.size() && json.view()[0] == '{'; ++slot) {
      require_equal(json_of(batch.values(index)[slot]),
                    json_of(look_up(request.fields[slot], members, batch.arena)),
                    "a field is the same whether it is read alone or with all others");
    }
  }
  for (const Reject& reject : batch.rejects) {
    require(is_utf8(reject.reason), "a message is UTF-8", reject.reason);
    reading.rejects += cat(reading.lines + reject.line, ' ');
  }
  reading.lines += batch.lines;
}

// The lengths of the blocks that arrive when the text comes `step` bytes at a time.
std::vector<size_t> cut(const Layout& layout, std::string_view text, size_t step) {
  // A reader that starts in the middle of a file sees only what is near.
  const size_t near = layout.resynchronises() && step % 2 == 0 ? 24 : text.size();
  std::vector<size_t> sizes;
  for (size_t begin = 0, end = step; end < text.size(); end += step) {
    const size_t from = std::max(begin, end - std::min(end, near));
    const size_t whole = layout.whole_records(text.substr(from, end - from));
    require(whole <= end - from, "a boundary lies in the text");
    if (whole > 0) sizes.push_back(from + whole - std::exchange(begin, from + whole));
  }
  return sizes;
}

Reading read(const Opened& file, const Request& request, const std::vector<size_t>& sizes = {}) {
  const auto decoder = file.layout->decoder(request);
  Reading reading;
  std::string_view rest = file.body;
  for (const size_t size : sizes) {
    decode(*decoder, request, rest.substr(0, size), false, reading);
    // The LF that such a block is given is no line of the file.
    if (rest[size - 1] != '\n' && file.layout->line_end() == '\n') --reading.lines;
    rest.remove_prefix(size);
  }
  decode(*decoder, request, rest, true, reading);
  return reading;
}

// The manual names this as the one thing that cutting mzML cannot tell.
bool may_hide_a_spectrum(std::string_view body) {
  return body.find("<spectrum", std::min(body.find("<!"), body.find("<?"))) != body.npos;
}

void check_cuts(const Format& format, const Opened& file, const Request& request,
                const Reading& whole) {
  if (&format == &kMzml && may_hide_a_spectrum(file.body)) return;
  const Reading parts = read(file, request, cut(*file.layout, file.body, 1 + file.body.size() % 8));
  require_equal(whole.listing(), parts.listing(), "cuts change no record");
  // Where XML is damaged, a cut can change which of its faults is seen first.
  if (&format == &kMzml) {
    require(whole.rejects.empty() == parts.rejects.empty(), "cuts hide no fault");
  } else {
    require_equal(whole.rejects, parts.rejects, "cuts change no reject");
  }
}

// In another order, or only some of them, records get other neighbours and another first row.
void check_writing(const Options& options, const Opened& file, const Request& request,
                   std::vector<Record> records) {
  std::reverse(records.begin(), records.end());
  if (file.body.size() % 2 == 0) records.resize(records.size() / 2);
  const Format& format = format_for(options, "");
  Written out;
  const auto writer =
      format.writer != nullptr ? format.writer({file.layout}, out) : std::make_unique<Writer>(out);
  Buffer spelled;
  std::string expected;
  for (const Record& record : records) {
    writer->append(*file.layout, Buffer(record.text).view(), spelled);
    expected += record.json + '\n';
  }
  writer->write(spelled.view());
  writer->finish();

  Options plain = options;
  plain.remove("decimal-comma");
  const Reading again = read(Opened(plain, out.text.view()), request);
  require(again.rejects.empty(), "a written file is well formed", out.text.view());
  std::string found;
  for (const Record& record : again.records) found += record.json + '\n';
  require_equal(expected, found, "a written file reads back the same");
}

}  // namespace

void check_records(const Options& options, std::string_view text) {
  const Buffer padded(text);
  std::optional<Opened> file;
  try {
    file.emplace(options, padded.view());
  } catch (const HeaderError&) {
    return;
  }
  const FieldSet fields = some_fields(text.size());
  const Request checking{fields, true};
  const Reading whole = read(*file, checking);
  check_cuts(format_for(options, ""), *file, checking, whole);
  check_writing(options, *file, checking, whole.records);

  std::set<std::pair<uint64_t, std::string>> quick;
  for (const Record& record : read(*file, {fields, false}).records) {
    quick.emplace(record.line, record.json);
  }
  for (const Record& record : whole.records) {
    require(quick.contains({record.line, record.json}), "checking less loses nothing", record.json);
  }
}

}  // namespace rp::fuzz
