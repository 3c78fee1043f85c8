#include "ops/copy.h"

namespace rp {

void copy_records(Reader& reader, Sink& out) {
  const auto writer = reader.make_writer(out);
  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& records) {
        for (const uint32_t row : sieve.kept()) reader.append_record(*writer, sieve, row, records);
      },
      writer.get());
  writer->finish();
}

}  // namespace rp
