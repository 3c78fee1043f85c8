// Writing spectra as an indexed mzML file. Their count comes first, so they wait in a spool.
#include <nettle/sha1.h>

#include <array>

#include "base/utf8.h"
#include "format/mzml.h"
#include "format/xml.h"
#include "io/spool.h"

namespace rp {
namespace {

constexpr std::string_view kIndexedRoot =
    "<indexedmzML xmlns=\"http://psi.hupo.org/ms/mzml\" "
    "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" "
    "xsi:schemaLocation=\"http://psi.hupo.org/ms/mzml "
    "http://psidev.info/files/ms/mzML/xsd/mzML1.1.0_idx.xsd\">\n";
constexpr std::string_view kIndent = "        ";

// Passes bytes on, and keeps their count and their SHA-1.
class Checksummed final : public Sink {
 public:
  explicit Checksummed(Sink& out) : out_(out) { sha1_init(&state_); }

  void write(std::string_view bytes) override {
    sha1_update(&state_, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
    size_ += bytes.size();
    out_.write(bytes);
  }
  uint64_t size() const { return size_; }
  std::string checksum() {
    std::array<char, SHA1_DIGEST_SIZE> digest{};
    sha1_digest(&state_, digest.size(), reinterpret_cast<uint8_t*>(digest.data()));
    return to_hex({digest.data(), digest.size()});
  }

 private:
  Sink& out_;
  sha1_ctx state_{};
  uint64_t size_ = 0;
};

class MzmlWriter final : public Writer {
 public:
  MzmlWriter(MzmlHeader header, Sink& out) : Writer(out), header_(std::move(header)) {}

  void write(std::string_view records) override {
    Buffer numbered;
    size_t copied = 0;
    XmlTag tag;
    for (tag.read(records, 0); tag.type != XmlTag::kNone; tag.read(records, tag.end)) {
      if (tag.type >= XmlTag::kBroken) throw Error("a spectrum was cut on its way to the output");
      if (!tag.starts("spectrum")) continue;
      numbered.append(records.substr(copied, tag.begin - copied));
      numbered.append(kIndent);
      const uint64_t offset = spectra_.size() + numbered.size();
      // The number goes in place of the old one, or else before the other attributes.
      const auto old = tag.find("index");
      const std::string_view place = old.value_or(tag.name.substr(tag.name.size()));
      numbered.append({records.data() + tag.begin, place.begin()});
      numbered.append(old ? cat(index_.size()) : cat(" index=\"", index_.size(), '"'));
      copied = place.end() - records.data();
      const std::string_view id = tag.find("id").value_or("");
      index_.push_back({cat(id.end()[0], id, id.end()[0]), offset});
    }
    numbered.append(records.substr(copied));
    spectra_.write(numbered.view());
  }

  void finish() override {
    Checksummed file(out_);
    const bool indexed = header_.open.front() == "indexedmzML";
    file.write(cat(header_.prolog, indexed ? "" : kIndexedRoot, header_.description, '\n'));
    if (header_.list_attributes) {
      file.write(
          cat("      <spectrumList count=\"", index_.size(), '"', *header_.list_attributes, ">\n"));
    }
    const uint64_t start = file.size();
    copy_all(*spectra_.read(), file);
    file.write(
        cat(header_.list_attributes ? "      </spectrumList>\n" : "", "    </run>\n  </mzML>\n  "));
    const uint64_t index_offset = file.size();
    Gatherer ending(file);
    ending.buffer().append("<indexList count=\"1\">\n    <index name=\"spectrum\">\n");
    for (const auto& [id, offset] : index_) {
      ending.buffer().append(cat("      <offset idRef=", id, '>', start + offset, "</offset>\n"));
    }
    ending.buffer().append(cat("    </index>\n  </indexList>\n  <indexListOffset>", index_offset,
                               "</indexListOffset>\n  <fileChecksum>"));
    ending.flush();
    out_.write(cat(file.checksum(), "</fileChecksum>\n</indexedmzML>\n"));
  }

 private:
  struct Entry {
    std::string id;   // With its quotes.
    uint64_t offset;  // In the spool.
  };

  MzmlHeader header_;
  Spool spectra_;
  std::vector<Entry> index_;
};

}  // namespace

std::unique_ptr<Writer> make_mzml_writer(const std::vector<LayoutPtr>& layouts, Sink& out) {
  const MzmlHeader* first = nullptr;
  for (const LayoutPtr& layout : layouts) {
    const MzmlHeader& header = static_cast<const MzmlLayout&>(*layout).header();
    if (header.size == 0) continue;
    if (first == nullptr) first = &header;
    if (header.description != first->description ||
        header.list_attributes != first->list_attributes) {
      throw Error("the runs '", printable(first->run_id), "' and '", printable(header.run_id),
                  "' have different headers, and an mzML file holds one run; take them one at a "
                  "time (per_input in a pipeline), or as JSON lines (--parse)");
    }
  }
  if (first == nullptr) return std::make_unique<Writer>(out);
  return std::make_unique<MzmlWriter>(*first, out);
}

}  // namespace rp
