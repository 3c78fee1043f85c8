#include "cloud/aws/listing.h"

#include "base/utf8.h"
#include "cloud/aws/http.h"
#include "cloud/aws/xml.h"
#include "record/time.h"

namespace rp::cloud {

ListingPage read_listing_page(std::string_view body) {
  const pugi::xml_document document = parse_xml(body, "ListBucketResult");
  const pugi::xml_node root = document.first_child();
  ListingPage page{.next_token = root.child_value("NextContinuationToken")};
  page.last = !root.child("IsTruncated").text().as_bool(!page.next_token.empty());
  const bool encoded = root.child_value("EncodingType") == std::string_view("url");
  for (const pugi::xml_node object : root.children("Contents")) {
    const std::string key = object.child_value("Key");
    const auto size = parse_count(trim(object.child_value("Size")));
    const auto modified = parse_iso_time(trim(object.child_value("LastModified")));
    if (!size || !modified) {
      throw Error("the server's listing gives no size or no time for '", printable(key), "'");
    }
    page.objects[encoded ? form_decode(key) : key] = {*size, *modified};
  }
  return page;
}

}  // namespace rp::cloud
