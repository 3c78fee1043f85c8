#include "make/watch/html.h"

#include "base/escape.h"

#include "base/utf8.h"

namespace rp {

std::string escaped(std::string_view text) {
  return escape_each(printable(text), "&<>\"'", [](char c) { return cat("&#", int{c}, ';'); });
}

std::string element(std::string_view name, std::string_view attributes, std::string_view markup) {
  return cat('<', name, attributes.empty() ? "" : " ", attributes, '>', markup, "</", name, '>');
}

std::string shortened(std::string_view text, size_t most) {
  return count_characters(text) <= most ? cat(text) : cat(characters(text, 0, most - 1), "…");
}

std::string html_table(const std::vector<Strings>& rows, std::string_view numeric) {
  std::string markup;
  for (const Strings& row : rows) {
    std::string cells;
    for (size_t i = 0; i < row.size(); ++i) {
      std::string attributes = i < numeric.size() && numeric[i] == '#' ? "class=number" : "";
      if (i + 1 == row.size() && row.size() < rows[0].size())
        attributes = cat("class=remark colspan=", rows[0].size() - i);
      cells += element(&row == rows.data() ? "th" : "td", attributes, escaped(row[i]));
    }
    markup += element("tr", "", cells) + '\n';
  }
  return element("div", "class=scroll", element("table", "", markup));
}

}  // namespace rp
