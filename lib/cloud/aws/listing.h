// S3's answers to a request for the keys of a bucket.
#pragma once

#include <map>
#include <string>

namespace rp::cloud {

struct Listed {
  uint64_t size = 0;
  time_t modified = 0;
};
using Listing = std::map<std::string, Listed>;

struct ListingPage {
  Listing objects;
  bool last = true;
  std::string next_token;
};

// Throws unless `body` is a whole page, with the size and the time of each object.
ListingPage read_listing_page(std::string_view body);

}  // namespace rp::cloud
