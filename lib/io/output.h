// Writing standard output, or a file that appears whole or not at all.
#pragma once

#include "io/compression.h"

namespace rp {

// Somewhere to write bytes in order.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
};

// A finished file.
struct Written {
  std::string path;
  Stamp stamp;
  Digest digest;
};

struct OutputMode {
  bool hashed = false;    // Fill in Written::digest.
  bool verbatim = false;  // Do not compress, whatever the name.
};

// Temporary names, where the file system needs them, are ".NAME" followed by this.
constexpr std::string_view kTemporarySuffix = ".rp-tmp";

class Output final : public Sink {
 public:
  // "-" is standard output. A name ending in .zst or .gz is compressed. Missing directories are
  // made. Until commit(), what was at `path` stays as it is.
  explicit Output(std::string path, OutputMode mode = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() override;

  // Not buffered: callers write large pieces.
  void write(std::string_view bytes) override;
  Written commit();

 private:
  void open_unnamed();
  void write_stored(std::string_view bytes);
  void give_name();

  std::string path_;
  std::string target_;     // `path_` with links resolved; empty if it is written in place.
  std::string temporary_;  // Set while a file of that name exists.
  File file_;
  std::unique_ptr<Compressor> compressor_;
  std::optional<Hasher> hasher_;
};

// Makes `path` a second name of the file `source`, replacing any plain file there atomically. False
// if the file system will not, or the file has a second name already.
bool share_file(const std::string& source, const std::string& path);

// Replaces a small file atomically.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace rp
