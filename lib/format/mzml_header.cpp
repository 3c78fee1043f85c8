// Reading all that comes before the first spectrum of an mzML file.
#include <algorithm>

#include "format/mzml.h"

namespace rp {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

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
  const std::string_view declaration = std::string_view(prolog).substr(0, prolog.find('>'));
  const size_t name = declaration.find("encoding=");
  if (name == kNowhere) return;
  const size_t begin = name + sizeof "encoding=";
  const size_t end = declaration.find_first_of("\"'", begin);
  if (end == kNowhere) return;
  const std::string wide = ascii_lower(prolog.substr(begin, 6));
  if (options.has("encoding") || wide == "utf-16" || wide == "utf-32") {
    prolog.replace(begin, end - begin, "UTF-8");
  }
}

// The writer closes these three elements, and no others.
bool is_in_its_place(const XmlTag& tag, const Strings& open, bool has_root) {
  if (tag.starts("indexedmzML")) return open.empty();
  if (tag.starts("mzML")) return !has_root;
  return !tag.starts("run") || !has_root || (!open.empty() && open.back() == "mzML");
}

// `group` is the id of the latest group of parameters.
void note_tag(MzmlHeader& header, const XmlTag& tag, std::string& group) {
  if (tag.starts("run")) header.run_id = tag.find("id").value_or("");
  if (tag.starts("referenceableParamGroup")) group = tag.find("id").value_or("");
  const size_t field = mzml_field_of(tag);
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

}  // namespace

LayoutPtr read_mzml_header(const Options& options, std::string_view head, bool whole) {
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
    if (!is_in_its_place(tag, header.open, root != kNowhere)) {
      fail(cat('<', tag.name, "> does not belong here"));
    }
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

}  // namespace rp
