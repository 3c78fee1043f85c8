// The answers of S3, IAM and Lambda. Nothing is sent anywhere.
#include "cloud/aws/listing.h"
#include "cloud/aws/refusal.h"
#include "fuzz.h"

namespace rp::fuzz {
namespace {

std::optional<cloud::ListingPage> page_of(std::string_view body) {
  try {
    return cloud::read_listing_page(body);
  } catch (const Error& error) {
    require(printable(error.what()) == error.what(), "a message is printable", error.what());
    return std::nullopt;
  }
}

}  // namespace

void check_reply(std::string_view body) {
  const auto whole = page_of(body);
  const auto start = page_of(body.substr(0, body.size() * 3 / 4));
  require(!whole || !start ||
              (whole->objects.size() == start->objects.size() && whole->last == start->last),
          "a page that is cut short does not pass for a shorter one");

  for (const long status : {200, 301, 403, 503}) {
    try {
      cloud::check_response({.status = status, .body = std::string(body)}, false, "s3://b", "here");
      require(status == 200, "an error is never a success");
    } catch (const cloud::Refusal& refusal) {
      require(printable(refusal.what()) == refusal.what(), "a message is printable",
              refusal.what());
      require(status != 503 || refusal.transient(), "a busy server is asked again");
    }
  }
}

}  // namespace rp::fuzz
