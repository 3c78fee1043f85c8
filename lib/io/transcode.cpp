#include "io/transcode.h"

#include <iconv.h>

#include "base/error.h"

namespace rp {
namespace {

class Transcoder final : public Converter {
 public:
  Transcoder(SourcePtr source, std::string_view encoding, std::string name)
      : Converter(std::move(source)),
        encoding_(encoding),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) == -1) {
      throw UsageError("unknown encoding '", encoding_, "'; `iconv -l` lists the known ones");
    }
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() override { iconv_close(converter_); }

 private:
  size_t convert(std::string_view input, bool more, Buffer& output) override {
    char* in = const_cast<char*>(input.data());
    size_t in_left = input.size();
    size_t out_left = 4 * in_left;
    char* out = output.room(out_left);
    const bool whole = iconv(converter_, &in, &in_left, &out, &out_left) != ~size_t{0};
    offset_ += input.size() - in_left;
    if (!whole && (errno == EILSEQ || !more)) {
      throw Error(name_, ": byte ", offset_, " is not valid ", encoding_);
    }
    output.grow_to(out);
    return input.size() - in_left;
  }

  std::string encoding_;
  std::string name_;
  iconv_t converter_;
  uint64_t offset_ = 0;
};

}  // namespace

size_t Converter::read(char* to, size_t size) {
  while (unread_.empty() && source_) {
    if (source_->read_into(input_, 64 * kKiB) == 0) source_.reset();
    output_.clear();
    input_.erase_front(convert(input_.view(), source_ != nullptr, output_));
    unread_ = output_.view();
  }
  const size_t got = unread_.copy(to, size);
  unread_.remove_prefix(got);
  return got;
}

std::string_view marked_encoding(std::string_view text) {
  using std::literals::operator""sv;
  if (text.starts_with("\xff\xfe\0\0"sv) || text.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return "UTF-16";
  return "";
}

SourcePtr transcode(SourcePtr source, std::string_view encoding, const std::string& name) {
  return std::make_unique<Transcoder>(std::move(source), encoding, name);
}

}  // namespace rp
