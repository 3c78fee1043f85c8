// Files that only a program can read, such as PDFs and images. They are never cut, packed or
// changed.
#include "format/formats.h"

namespace rp {

const Format kRaw = {.name = "raw",
                     .extensions = "bin pdf html htm docx odt epub png jpg jpeg gif tif tiff"};

}  // namespace rp
