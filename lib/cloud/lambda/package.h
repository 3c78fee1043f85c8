// The zip that Lambda runs: the runtime, the filters, applications, and the libraries of all.
#pragma once

#include <map>

#include "base/hash.h"
#include "base/text.h"

namespace rp::cloud {

// The directory in the package that holds the filters.
constexpr std::string_view kPackagedCommands = "bin";
// The file in it that holds its digest.
constexpr std::string_view kPackageDigestFile = "digest";

// What a function calls a file of the user's: its own path if that stays below the pipeline's
// directory, else one that does and has the same last name.
std::string path_in_function(const std::string& path);
// Where the package holds the program that a function calls `path`.
inline std::string packaged_program(const std::string& path) { return "programs/" + path; }

class Package {
 public:
  // `commands` is the directory of the toolkit's commands.
  Package(const std::string& commands, const Strings& programs);

  // Changes when a command or a program does.
  Digest digest() const;
  // Throws UsageError if it is too large for Lambda.
  void write(const std::string& zip_path) const;

 private:
  std::map<std::string, std::string> executables_;  // Paths here, by their names in the package.
};

}  // namespace rp::cloud
