// gzip and zstd, in both directions.
#pragma once

#include <functional>

#include "io/source.h"

namespace rp {

enum class Compression { kNone, kGzip, kZstd };

// By a file name's extension, in any letter case.
Compression compression_named(std::string_view name);
// By a file's first four bytes.
Compression compression_of(std::string_view start);
std::string_view without_compression_extension(std::string_view name);

// Reads every member or frame. Damage and truncation are errors that carry `name`.
SourcePtr decompress(SourcePtr source, Compression compression, const std::string& name);

class Compressor {
 public:
  using Sink = std::function<void(std::string_view)>;
  virtual ~Compressor() = default;
  virtual void write(std::string_view bytes, bool last, const Sink& sink) = 0;
};
// Null for kNone.
std::unique_ptr<Compressor> make_compressor(Compression compression);

}  // namespace rp
