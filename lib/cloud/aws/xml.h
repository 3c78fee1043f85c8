// XML documents, to and from text.
#pragma once

#include <pugixml.hpp>
#include <sstream>

#include "base/error.h"

namespace rp::cloud {

// Throws unless `text` is a whole document whose root is `root`.
inline pugi::xml_document parse_xml(std::string_view text, std::string_view root) {
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size()) || document.first_child().name() != root) {
    throw Error("the server's answer is no ", root, "; is the endpoint right?");
  }
  return document;
}

inline std::string xml_text(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

inline void add_text(pugi::xml_node parent, const char* name, const std::string& text) {
  parent.append_child(name).text() = text.c_str();
}

}  // namespace rp::cloud
