// Reading text that is respelled on the way, such as text that is not UTF-8.
#pragma once

#include "io/source.h"

namespace rp {

// Delivers what convert() makes of another source.
class Converter : public Source {
 public:
  explicit Converter(SourcePtr source) : source_(std::move(source)) {}
  size_t read(char* to, size_t size) final;

 private:
  // Appends to `output`, and returns how much of `input` it used; the rest comes again. The last
  // call has `more` false.
  virtual size_t convert(std::string_view input, bool more, Buffer& output) = 0;

  SourcePtr source_;  // Null once it has ended.
  Buffer input_;
  Buffer output_;
  std::string_view unread_;
};

// The encoding that the byte order mark at the start of `text` names; empty if there is none.
std::string_view marked_encoding(std::string_view text);

// Delivers `source` as UTF-8. `encoding` is any name that iconv knows.
SourcePtr transcode(SourcePtr source, std::string_view encoding, const std::string& name);

}  // namespace rp
