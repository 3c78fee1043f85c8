// Files whose records do not stand on lines that end in LF, read as if they did.
#pragma once

#include "io/source.h"

namespace rp {

// Whether the start of a text is enough for the tests below, or as much as they should wait for.
bool shows_its_lines(std::string_view head);

bool lines_end_in_cr(std::string_view head);
// Delivers an LF for each CR and each CRLF.
SourcePtr with_line_feeds(SourcePtr source);

// Whether JSON is indented, or an array of records. An array of objects on one line is also a JSON
// line, so it counts only in a file whose `path` ends in .json.
bool is_json_document(std::string_view head, std::string_view path);
// Delivers each top-level value, or each element of one that is an array, on the line where it
// starts, or else on the next that is free.
SourcePtr as_json_lines(SourcePtr source, const std::string& name);

}  // namespace rp
