// Hopping from tag to tag in a piece of an XML document. An XML parser needs the document from its
// start, and reads every byte of the Base64 between the tags.
#pragma once

#include <optional>
#include <vector>

#include "base/arena.h"
#include "base/text.h"
#include "base/utf8.h"

namespace rp {

struct XmlAttribute {
  std::string_view name;
  std::string_view value;  // As it is spelled.
};

struct XmlTag {
  enum Type {
    kOpen,
    kClose,
    kEmpty,   // <name/>
    kRemark,  // A comment, declaration or CDATA section.
    kBroken,
    kCut,  // The text ends inside it.
    kNone  // The text has no more tags.
  };

  Type type = kNone;
  size_t begin = 0;
  size_t end = 0;
  std::string_view name;
  std::vector<XmlAttribute> attributes;

  // Becomes the first tag at or after `from`.
  void read(std::string_view text, size_t from);
  bool starts(std::string_view element) const {
    return (type == kOpen || type == kEmpty) && name == element;
  }
  std::optional<std::string_view> find(std::string_view attribute) const;

 private:
  Type read_element(std::string_view text);
  Type read_remark(std::string_view text);
};

// Keeps the stack of open elements. Returns what is wrong with the tag, if anything.
template <class Name>
std::string follow(const XmlTag& tag, std::vector<Name>& open) {
  if (tag.type == XmlTag::kBroken) return cat("the tag <", printable(tag.name), " is malformed");
  if (tag.type == XmlTag::kCut) return "is cut short inside a tag";
  if (tag.type == XmlTag::kNone && !open.empty()) {
    return cat("is cut short: <", printable(open.back()), "> is not closed");
  }
  if (tag.type == XmlTag::kOpen) open.emplace_back(tag.name);
  if (tag.type != XmlTag::kClose) return "";
  if (open.empty() || open.back() != tag.name) {
    return cat("</", printable(tag.name), "> does not close ",
               open.empty() ? "anything" : cat('<', printable(open.back()), '>'));
  }
  open.pop_back();
  return "";
}

// An attribute's value with its character references replaced.
std::string_view unescape_xml(std::string_view value, Arena& arena);

}  // namespace rp
