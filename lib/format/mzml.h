// What the reader and the writer of mzML share.
#pragma once

#include <map>

#include "format/format.h"
#include "format/xml.h"

namespace rp {

// A cvParam that a field is read from.
struct MzmlParam {
  size_t field;
  std::string value;
  std::string unit;
};

// All that comes before the first spectrum.
struct MzmlHeader {
  size_t size = 0;          // 0 for an empty file.
  std::string prolog;       // Up to <mzML>.
  std::string description;  // From there up to the list of spectra, or where that would be.
  std::optional<std::string> list_attributes;  // Of <spectrumList>, but for its count.
  std::string run_id;
  Strings open;  // The elements around the spectra, outermost first.
  std::map<std::string, std::vector<MzmlParam>, std::less<>> groups;  // That spectra can refer to.
};

class MzmlLayout final : public Layout {
 public:
  explicit MzmlLayout(MzmlHeader header) : header_(std::move(header)) {}

  const MzmlHeader& header() const { return header_; }
  size_t header_size() const override { return header_.size; }
  size_t whole_records(std::string_view text) const override;
  std::unique_ptr<Decoder> decoder(const Request& request) const override;

 private:
  MzmlHeader header_;
};

// The number of the field that a tag gives, or 0.
size_t mzml_field_of(const XmlTag& tag);

// As Format::layout.
LayoutPtr read_mzml_header(const Options& options, std::string_view head, bool whole);

std::unique_ptr<Writer> make_mzml_writer(const std::vector<LayoutPtr>& layouts, Sink& out);

}  // namespace rp
