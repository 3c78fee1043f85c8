// The file that a program gets as its input.
#pragma once

#include "scan/reader.h"

namespace rp {

// "input", with the extension of the reader's file unless that is unfit for its format.
std::string chunk_name(Reader& reader);

// Writes the reader's input as a valid file of its format. False if it holds no record.
bool write_chunk(Reader& reader, const std::string& path);

}  // namespace rp
