#include "make/makefile.h"

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "io/output.h"
#include "io/process.h"

namespace rp {
namespace {

constexpr std::string_view kRules =
#include "pipeline.mk.inc"
    ;

// The first line ends in a digest of the rest, which shows an edit.
std::string first_line_for(std::string_view body) {
  return cat("# Written by rp-gen; `make help` tells how to use it. ",
             Digest::of(body).hex().substr(0, 8), '\n');
}

// A `define` takes any text as it is, and $(value) reads it back unexpanded.
std::string definition(std::string_view name, std::string_view text) {
  if (text.find('\n') != std::string_view::npos || text.ends_with('\\') ||
      trim(text).starts_with("endef") || trim(text).starts_with("define ")) {
    throw UsageError("'", printable(text), "' cannot be named in a Makefile; rename it");
  }
  return cat("define ", name, '\n', text, "\nendef\n");
}

}  // namespace

std::string write_makefile(const std::string& pipeline_path) {
  const std::string directory = parent_of(pipeline_path);
  std::string path = join_path(directory, "Makefile");
  const std::string own = definition("PIPELINE", base_name(pipeline_path));
  for (const std::string_view name : kMakefileNames) {
    const std::string other = join_path(directory, name);
    const auto text = read_file(other);
    if (!text) continue;
    const std::string_view body = std::string_view(*text).substr(text->find('\n') + 1);
    if (other != path || !text->starts_with(first_line_for(body))) {
      throw Error(printable(other),
                  ": was not written by rp-gen, or has been edited, and is left as it is");
    }
    if (!body.starts_with(own)) {
      throw Error(printable(other), ": is for another pipeline; run this one with make PIPELINE=",
                  shell_quoted(base_name(pipeline_path)));
    }
  }
  const std::string body = cat(own, definition("RP_BIN", own_directory()), '\n', kRules);
  write_file(path, first_line_for(body) + body);
  return path;
}

}  // namespace rp
