// Numbered output files in a directory.
#pragma once

#include "base/options.h"
#include "io/spool.h"
#include "scan/reader.h"

namespace rp {

// Writes records to file 1, then to file 2, and so on. Each is a valid file of its own.
class Series {
 public:
  // By --dir and --names. `count` is the number of files, or 0 if that is not known.
  Series(Reader& reader, const Options& options, size_t count);

  // Finishes the current file, if there is one, and starts the next.
  void next_file();
  size_t files_started() const { return started_; }
  // Append records for the current file to this.
  Buffer& records() { return file_->records.buffer(); }
  // Finishes the current file, and writes the rest of `count` without records. Returns all.
  std::vector<Written> finish();

 private:
  struct Open {
    Open(Reader& reader, const std::string& path, bool hashed)
        : output(path, {.hashed = hashed}), writer(reader.make_writer(output)), records(*writer) {}
    Output output;
    std::unique_ptr<Writer> writer;
    Gatherer records;
  };
  void close_file();

  Reader& reader_;
  std::string directory_;
  std::string pattern_;
  bool hashed_;
  size_t count_;
  size_t started_ = 0;
  std::unique_ptr<Open> file_;
  std::vector<Written> written_;
};

}  // namespace rp
