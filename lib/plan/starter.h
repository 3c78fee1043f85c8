// A first pipeline for the files in a directory.
#pragma once

#include <string>

namespace rp {

// Writes a pipeline file in the current directory that counts the commonest values of a field.
// Throws Error if `path` exists, or if no file in `data` holds records.
void write_starter(const std::string& path, const std::string& data);

}  // namespace rp
