// mzML: a record is a <spectrum>. Neither the counts nor the index of a file are trusted. A
// boundary lies before a spectrum, so the last block holds all that follows the last one.
#include "format/mzml.h"

#include <algorithm>
#include <array>

#include "format/formats.h"
#include "format/line_based.h"
#include "format/xml.h"
#include "record/arithmetic.h"
#include "record/number.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kSpectrum = "<spectrum";

struct MzmlField {
  std::string_view name;
  std::string_view accession;
};
constexpr MzmlField kFields[] = {
    {"id", "id"},           {"ms_level", "MS:1000511"},     {"tic", "MS:1000285"},
    {"mass", "MS:1000504"}, {"precursor_mz", "MS:1000744"}, {"rt", "MS:1000016"}};
constexpr size_t kFieldCount = std::size(kFields);

// The field that a tag gives, or 0.
size_t field_of(const XmlTag& tag) {
  if (!tag.starts("cvParam")) return 0;
  const auto accession = tag.find("accession");
  size_t field = kFieldCount - 1;
  while (field > 0 && kFields[field].accession != accession) --field;
  return field;
}

bool spectrum_starts(std::string_view text, size_t at) {
  const std::string_view start = text.substr(at, kSpectrum.size() + 1);
  return start.starts_with(kSpectrum) && is_space(start.back());
}

// Keeps the stack of open elements. Returns what is wrong with the tag, if anything.
template <class Name>
std::string follow(const XmlTag& tag, std::vector<Name>& open) {
  if (tag.type == XmlTag::kBroken) return cat("the tag <", printable(tag.name), " is malformed");
  if (tag.type == XmlTag::kCut) return "is cut short inside a tag";
  if (tag.type == XmlTag::kNone && !open.empty()) {
    return cat("is cut short: <", printable(open.back()), "> is not closed");
  }
  if (tag.type == XmlTag::kOpen) open.emplace_back(tag.name);
  if (tag.type != XmlTag::kClose) return "";
  if (open.empty() || open.back() != tag.name) {
    return cat("</", printable(tag.name), "> does not close ",
               open.empty() ? "anything" : cat('<', printable(open.back()), '>'));
  }
  open.pop_back();
  return "";
}

class MzmlDecoder final : public Decoder {
 public:
  MzmlDecoder(const Request& request, const MzmlHeader& header) : header_(header) {
    for (size_t i = 0; i < kFieldCount; ++i) slots_[i] = request.fields.slot_of(kFields[i].name);
  }

  void decode(const Block& block, Batch& batch) override {
    const std::string_view text = block.text;
    repair_.start(text, find_bytes(text, "\n", feeds_));
    batch.lines = feeds_.all().size();
    for (size_t at = 0;;) {
      tag_.read(text, at);
      const size_t begin = tag_.begin;
      if (const std::string_view gap = trim(text.substr(at, begin - at)); !gap.empty()) {
        batch.reject(gap, line_at(gap.data() - text.data()), "text stands between the spectra");
      }
      at = tag_.end;
      if (tag_.type == XmlTag::kRemark) continue;
      if (tag_.type == XmlTag::kNone && !block.last) return;
      std::string problem = tag_.starts("spectrum") ? add(text, batch) : read_ending(text, batch);
      if (tag_.type == XmlTag::kNone && problem.empty()) return;
      at = tag_.end;
      if (problem.empty()) continue;
      for (at = begin; at < text.size() && (at == begin || !spectrum_starts(text, at));) {
        at = std::min(text.find('<', at + 1), text.size());
      }
      batch.reject(trim(text.substr(begin, at - begin)), line_at(std::min(tag_.begin, at)),
                   problem);
      if (at == text.size()) return;
    }
  }

  void members(const Row& row, Arena& arena, std::vector<Member>& members) override {
    tag_.read(row.text, 0);
    read_spectrum(row.text, arena);
    for (size_t i = 0; i < kFieldCount; ++i) members.push_back({kFields[i].name, values_[i]});
  }

 private:
  uint32_t line_at(size_t offset) const {
    const auto feeds = feeds_.all();
    const size_t line = std::lower_bound(feeds.begin(), feeds.end(), offset) - feeds.begin();
    return std::min(line, std::max<size_t>(feeds.size(), 1) - 1);
  }

  // This and the next two go on from tag_, and return what is wrong where it then begins.
  std::string add(std::string_view text, Batch& batch) {
    if (!header_.list_attributes) return "a spectrum stands outside <spectrumList>";
    const size_t begin = tag_.begin;
    std::string problem = read_spectrum(text, batch.arena);
    if (!problem.empty()) return problem;
    Value* row = batch.start_row();
    for (size_t i = 0; i < kFieldCount; ++i) {
      if (const auto slot = slots_[i]) row[*slot] = values_[i];
    }
    batch.add_row(text.substr(begin, tag_.end - begin), line_at(begin));
    return "";
  }

  std::string read_spectrum(std::string_view text, Arena& arena) {
    const auto id = tag_.find("id");
    if (!id) return "the spectrum has no id";
    values_.fill(Value::null());
    values_[0] = Value::string(unescape_xml(repair_(*id, arena), arena));
    const size_t begin = tag_.begin;
    for (open_.clear();; tag_.read(text, tag_.end)) {
      if (tag_.type >= XmlTag::kCut || (!open_.empty() && tag_.starts("spectrum"))) {
        tag_.begin = begin;
        return "the spectrum is cut short";
      }
      std::string problem = follow(tag_, open_);
      if (!problem.empty() || open_.empty()) return problem;
      if (const size_t field = field_of(tag_)) {
        set(field, tag_.find("value").value_or(""), tag_.find("unitAccession").value_or(""), arena);
      } else if (tag_.starts("referenceableParamGroupRef")) {
        const auto group = header_.groups.find(tag_.find("ref").value_or(""));
        if (group == header_.groups.end()) continue;
        for (const MzmlParam& param : group->second) {
          set(param.field, arena.copy(param.value), param.unit, arena);
        }
      }
    }
  }

  std::string read_ending(std::string_view text, Batch& batch) {
    open_.assign(header_.open.begin(), header_.open.end());
    while (true) {
      const bool in_list = !open_.empty() && open_.back() == "spectrumList";
      if ((in_list || open_.empty() || tag_.name == "spectrum") && tag_.starts(tag_.name)) {
        return cat('<', printable(tag_.name), "> does not belong here");
      }
      if (tag_.starts("chromatogram")) batch.left_out = "chromatograms";
      std::string problem = follow(tag_, open_);
      if (!problem.empty() || tag_.type == XmlTag::kNone) return problem;
      tag_.read(text, tag_.end);
    }
  }

  // The first value counts. Times become seconds, since one file may mix units.
  void set(size_t field, std::string_view text, std::string_view unit, Arena& arena) {
    Value& value = values_[field];
    if (!value.is_absent() || text.empty()) return;
    const Value spelled = Value::string(arena.copy(repair_utf8(text)));
    value = to_number(spelled, arena);
    if (!value.is_number()) {
      value = spelled;
    } else if (unit == "UO:0000031" || unit == "MS:1000038") {
      value = calculate('*', value, Value::integer(60), arena);
    }
  }

  const MzmlHeader& header_;
  std::array<std::optional<size_t>, kFieldCount> slots_;
  std::array<Value, kFieldCount> values_;
  XmlTag tag_;
  std::vector<std::string_view> open_;
  Offsets feeds_;
  TextRepair repair_;
};

std::string attributes_but_count(const XmlTag& tag) {
  std::string attributes;
  for (const auto& [name, value] : tag.attributes) {
    const char quote = value.end()[0];
    if (name != "count") attributes += cat(' ', name, '=', quote, value, quote);
  }
  return attributes;
}

// The reader has turned other encodings than the usual two into UTF-8.
void correct_encoding(std::string& prolog, const Options& options) {
  const size_t name = prolog.find("encoding=");
  if (name == kNowhere || name > prolog.find("?>")) return;
  const size_t begin = name + sizeof "encoding=";
  const size_t size = prolog.find_first_of("\"'", begin) - begin;
  if (options.has("encoding") || ascii_lower(prolog.substr(begin, 6)) == "utf-16") {
    prolog.replace(begin, size, "UTF-8");
  }
}

// `group` is the id of the latest group of parameters.
void note_tag(MzmlHeader& header, const XmlTag& tag, std::string& group) {
  if (tag.starts("run")) header.run_id = tag.find("id").value_or("");
  if (tag.starts("referenceableParamGroup")) group = tag.find("id").value_or("");
  const size_t field = field_of(tag);
  if (field == 0 || header.open.back() != "referenceableParamGroup") return;
  header.groups[group].push_back({field, std::string(tag.find("value").value_or("")),
                                  std::string(tag.find("unitAccession").value_or(""))});
}

// `tag` is the list of spectra, or what stands in its place, or an empty <run/>.
void end_header(MzmlHeader& header, std::string_view head, size_t root, const XmlTag& tag) {
  header.description = trim(head.substr(root, tag.begin - root));
  header.size = tag.begin;
  if (tag.starts("run")) {
    header.description += cat('\n', head.substr(tag.begin, tag.end - 2 - tag.begin), '>');
    header.size = tag.end;
  } else if (tag.starts("spectrumList")) {
    header.list_attributes = attributes_but_count(tag);
    header.size =
        std::max(tag.end, head.rfind('\n', head.find_first_not_of(" \t\r\n", tag.end)) + 1);
  }
}

LayoutPtr layout(const Options& options, std::string_view head, bool whole) {
  MzmlHeader header;
  if (whole && trim(head).empty()) return std::make_shared<MzmlLayout>(header);
  XmlTag tag;
  const auto fail = [&](std::string_view problem) {
    const std::string_view before = head.substr(0, std::min(tag.begin, head.size() - 1));
    throw HeaderError(1 + std::count(before.begin(), before.end(), '\n'), problem);
  };
  if (!trim(head).starts_with('<')) fail("is not XML, so not mzML");
  size_t root = kNowhere;
  std::string group;
  for (tag.read(head, 0);; tag.read(head, tag.end)) {
    if (tag.type >= XmlTag::kCut && !whole) return nullptr;
    if (tag.starts("mzML")) root = tag.begin;
    if (root == kNowhere && tag.type != XmlTag::kRemark && tag.type != XmlTag::kCut &&
        !tag.starts("indexedmzML")) {
      fail("has no <mzML> element at its top");
    }
    const bool in_run = !header.open.empty() && header.open.back() == "run";
    if (in_run && (tag.starts("chromatogramList") || tag.name == "run")) break;
    if (const std::string problem = follow(tag, header.open); !problem.empty()) fail(problem);
    if (in_run && tag.starts("spectrumList")) break;
    if (header.open.empty() ? tag.type != XmlTag::kRemark : tag.starts("spectrum"))
      fail("has no list of spectra in a <run>");
    note_tag(header, tag, group);
    if (tag.starts("run") && tag.type == XmlTag::kEmpty) break;
  }
  header.prolog = head.substr(0, root);
  correct_encoding(header.prolog, options);
  if (!whole && trim(head.substr(tag.end)).empty()) return nullptr;
  end_header(header, head, root, tag);
  return std::make_shared<MzmlLayout>(std::move(header));
}

}  // namespace

// The last spectrum's start, with the indentation of its line.
size_t MzmlLayout::whole_records(std::string_view text) const {
  for (size_t end = text.size(); end > 0;) {
    const auto* tag = static_cast<const char*>(memrchr(text.data(), '<', end));
    if (tag == nullptr) break;
    end = tag - text.data();
    if (spectrum_starts(text, end)) return text.substr(0, end).find_last_not_of(" \t") + 1;
  }
  return 0;
}

std::unique_ptr<Decoder> MzmlLayout::decoder(const Request& request) const {
  return std::make_unique<MzmlDecoder>(request, header_);
}

const Format kMzml = {.name = "mzml",
                      .extensions = "mzML",
                      .has_header = true,
                      .layout = layout,
                      .writer = make_mzml_writer};

}  // namespace rp
