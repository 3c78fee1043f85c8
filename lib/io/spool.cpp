#include "io/spool.h"

namespace rp {

void Spool::write(std::string_view bytes) {
  size_ += bytes.size();
  if (size_ <= memory_) return held_.append(bytes);
  if (!file_) {
    file_ = std::make_shared<File>(File::scratch());
    file_->write(Buffer(std::move(held_)).view());
  }
  file_->write(bytes);
}

SourcePtr Spool::read(uint64_t begin, uint64_t end) const {
  if (file_) return range_source(file_, begin, end);
  return prefixed_source(Buffer(held_.view().substr(begin, end - begin)), nullptr);
}

void copy_all(Source& source, Sink& sink) {
  for (Buffer bytes; source.read_into(bytes, 256 * kKiB) > 0; bytes.clear())
    sink.write(bytes.view());
}

}  // namespace rp
