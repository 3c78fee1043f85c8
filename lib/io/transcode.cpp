#include "io/transcode.h"

#include <iconv.h>

#include "base/error.h"

namespace rp {
namespace {

class Transcoder final : public Source {
 public:
  Transcoder(SourcePtr source, std::string encoding, std::string name)
      : source_(std::move(source)),
        encoding_(std::move(encoding)),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) == -1) {
      throw UsageError("unknown encoding '", encoding_, "'; `iconv -l` lists the known ones");
    }
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() override { iconv_close(converter_); }

  size_t read(char* to, size_t size) override {
    while (unread_.empty()) {
      if (!convert_more()) return 0;
    }
    const size_t got = unread_.copy(to, size);
    unread_.remove_prefix(got);
    return got;
  }

 private:
  bool convert_more() {
    const bool more = source_->read_into(input_, 64 * kKiB) > 0;
    if (input_.empty()) return false;
    char* in = input_.data();
    size_t in_left = input_.size();
    size_t out_left = 4 * in_left;
    output_.clear();
    char* out = output_.room(out_left);
    const bool whole = iconv(converter_, &in, &in_left, &out, &out_left) != ~size_t{0};
    offset_ += in - input_.data();
    if (!whole && (errno == EILSEQ || !more)) {
      throw Error(name_, ": byte ", offset_, " is not valid ", encoding_);
    }
    input_.erase_front(in - input_.data());
    unread_ = {output_.data(), out};
    return true;
  }

  SourcePtr source_;
  std::string encoding_;
  std::string name_;
  iconv_t converter_;
  Buffer input_;
  Buffer output_;
  std::string_view unread_;
  uint64_t offset_ = 0;
};

}  // namespace

SourcePtr transcode(SourcePtr source, const std::string& encoding, const std::string& name) {
  return std::make_unique<Transcoder>(std::move(source), encoding, name);
}

}  // namespace rp
