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

constexpr std::string_view kSpectrum = "<spectrum";

struct MzmlField {
  std::string_view name;
  std::string_view accession;
};
constexpr MzmlField kFields[] = {
    {"id", "id"},           {"ms_level", "MS:1000511"},     {"tic", "MS:1000285"},
    {"mass", "MS:1000504"}, {"precursor_mz", "MS:1000744"}, {"rt", "MS:1000016"}};
constexpr size_t kFieldCount = std::size(kFields);

bool spectrum_starts(std::string_view text, size_t at) {
  const std::string_view start = text.substr(at, kSpectrum.size() + 1);
  return start.starts_with(kSpectrum) && is_space(start.back());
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
      if (tag_.type == XmlTag::kNone && problem.empty() && block.last) return;
      if (tag_.type == XmlTag::kNone && problem.empty())
        problem = "spectra follow the end of <mzML>";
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
      if (const size_t field = mzml_field_of(tag_)) {
        set(field, tag_.find("value").value_or(""), tag_.find("unitAccession").value_or(""), arena);
      } else if (tag_.starts("referenceableParamGroupRef")) {
        const auto group = header_.groups.find(tag_.find("ref").value_or(""));
        if (group == header_.groups.end()) continue;
        for (const MzmlParam& param : group->second) {
          set(param.field, arena.copy(repair_utf8(param.value)), param.unit, arena);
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
    const Value spelled = Value::string(repair_(text, arena));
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

}  // namespace

size_t mzml_field_of(const XmlTag& tag) {
  if (!tag.starts("cvParam")) return 0;
  const auto accession = tag.find("accession");
  size_t field = kFieldCount - 1;
  while (field > 0 && kFields[field].accession != accession) --field;
  return field;
}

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
                      .layout = read_mzml_header,
                      .writer = make_mzml_writer};

}  // namespace rp
