// Running a program on one chunk.
#pragma once

#include "scan/reader.h"

namespace rp {

// The program failed on every attempt. The message has the input, the exit and the end of stderr.
class ProgramFailed : public Error {
 public:
  using Error::Error;
};

struct Application {
  Strings command;
  std::string scratch;      // The directory to make and run it in; empty for one in $TMPDIR.
  std::string errors_path;  // Where its stderr is kept; empty to pass that on after a success.
};

// Throws a UsageError if this name leads out of the program's directory.
void check_output_file(const std::string& name);

// Gives the reader's input to the program, as the options of rp-apply say. Writes nothing unless
// the program succeeds.
void apply(Reader& reader, const Options& options, const Application& application, Sink& out);

}  // namespace rp
