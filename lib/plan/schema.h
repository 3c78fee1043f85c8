// A JSON Schema for pipeline files, made from the tables by which they are read.
#pragma once

#include <string>

namespace rp {

std::string pipeline_schema();

}  // namespace rp
