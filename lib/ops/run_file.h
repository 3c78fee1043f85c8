// A sorted run as a stage file, from which a range of keys can be read without the rest.
//
//   signature line, header, run, samples, offset of the samples (8 bytes)
//
// The header is a counted string: a file of the records' format that holds none of them. A sample
// is the start of a key, as a counted string, and the offset of its entry.
#pragma once

#include "ops/pivot.h"
#include "ops/run.h"

namespace rp {

// Bins are told apart by this much of a key.
constexpr size_t kSampledKeySize = 256;

// Drops the last `suffix` bytes of each key.
void write_run_file(Run& run, size_t suffix, std::string_view signature, std::string_view header,
                    Sink& out);

class RunFile {
 public:
  // Throws Error unless the file has this signature. `piece` must outlive it.
  RunFile(const Piece& piece, std::string_view signature);

  const std::string& header() const { return header_; }
  // Each weighs the bytes up to the next.
  std::vector<Sample> samples() const;
  // The entries whose keys start above `lower` and not above `upper`.
  RunPtr read(const std::optional<std::string>& lower,
              const std::optional<std::string>& upper) const;

 private:
  StoredFile file_;
  std::string header_;
  uint64_t begin_ = 0;  // Of the run.
  uint64_t end_ = 0;
  std::vector<std::pair<std::string, uint64_t>> index_;
};

}  // namespace rp
