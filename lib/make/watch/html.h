// Writing HTML and SVG in which users' text stays text.
#pragma once

#include "base/text.h"

namespace rp {

// Any bytes, as the content of an element or of a quoted attribute.
std::string escaped(std::string_view text);

// An element around `markup`. The attributes are written as they are.
std::string element(std::string_view name, std::string_view attributes, std::string_view markup);

// `text`, cut to `most` characters with an ellipsis.
std::string shortened(std::string_view text, size_t most);

// The first row is the headings. A column is aligned right if `numeric` has '#' at its place. The
// last cell of a short row spans the rest.
std::string html_table(const std::vector<Strings>& rows, std::string_view numeric);

}  // namespace rp
