// The Makefile that rp-gen writes beside a pipeline.
#pragma once

#include <string>

namespace rp {

// Those that make looks for.
constexpr const char* kMakefileNames[] = {"GNUmakefile", "makefile", "Makefile"};

// Returns its path. Throws Error rather than replace a Makefile that rp-gen did not write, or that
// has been edited since.
std::string write_makefile(const std::string& pipeline_path);

}  // namespace rp
