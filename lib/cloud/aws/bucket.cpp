#include "cloud/aws/bucket.h"

#include <algorithm>

#include "base/utf8.h"
#include "cloud/aws/crypto.h"
#include "cloud/aws/xml.h"

namespace rp::cloud {
namespace {

constexpr size_t kKeysPerDelete = 1000;

bool is_bucket_name(std::string_view name) {
  return name.size() >= 3 && std::all_of(name.begin(), name.end(), [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
         });
}

}  // namespace

Location Location::parse(std::string_view text) {
  const Strings steps = split(text.substr(text.starts_with("s3://") ? 5 : 0), '/');
  Location location{.bucket = steps.front()};
  bool valid = is_bucket_name(location.bucket) && printable(text) == text;
  for (size_t index = 1; index < steps.size(); ++index) {
    valid = valid && steps[index] != "." && steps[index] != "..";
    if (!steps[index].empty()) location.prefix += steps[index] + '/';
  }
  if (!valid) throw UsageError("'", printable(text), "' is not of the form s3://bucket/prefix");
  return location;
}

Bucket::Bucket(const Account& account, Location location)
    : location_(std::move(location)),
      service_(account, "s3", account.bucket_endpoint(location_.bucket)) {}

Call Bucket::object_call(std::string method, std::string_view key) const {
  return {.subject = location_.url(key),
          .method = std::move(method),
          .path = cat('/', location_.prefix, key)};
}

Call Bucket::bucket_call(std::string method, Query query) const {
  return {.subject = location_.url(), .method = std::move(method), .query = std::move(query)};
}

std::optional<HttpResponse> Bucket::get(std::string_view key) const {
  return service_.call_if_found(object_call("GET", key));
}

std::optional<HttpResponse> Bucket::head(std::string_view key) const {
  return service_.call_if_found(object_call("HEAD", key));
}

void Bucket::put(std::string_view key, std::string_view bytes) const {
  Call call = object_call("PUT", key);
  call.text = bytes;
  service_.call(call);
}

bool Bucket::put_if(std::string_view key, std::string_view bytes, const std::string& etag) const {
  Call call = object_call("PUT", key);
  call.text = bytes;
  call.headers = {etag.empty() ? Headers::value_type("if-none-match", "*")
                               : Headers::value_type("if-match", etag)};
  try {
    return service_.call_if_found(call).has_value();
  } catch (const Refusal& refusal) {
    if (refusal.status != 412) throw;
    return false;
  }
}

Listing Bucket::list(std::string_view start) const {
  const std::string prefix = cat(location_.prefix, start);
  Call call =
      bucket_call("GET", {{"list-type", "2"}, {"encoding-type", "url"}, {"prefix", prefix}});
  Listing listing;
  while (true) {
    const ListingPage page = read_listing_page(service_.call(call).body);
    for (const auto& [key, object] : page.objects) {
      if (key.starts_with(prefix)) listing[key.substr(location_.prefix.size())] = object;
    }
    if (page.last) return listing;
    const std::string& next = page.next_token;
    if (next.empty() || std::exchange(call.query["continuation-token"], next) == next) {
      throw Error(location_.url(), ": the server cut a listing short");
    }
  }
}

void Bucket::remove(const Strings& keys) const {
  for (size_t first = 0; first < keys.size(); first += kKeysPerDelete) {
    pugi::xml_document request;
    pugi::xml_node root = request.append_child("Delete");
    add_text(root, "Quiet", "true");
    for (size_t index = first; index < std::min(keys.size(), first + kKeysPerDelete); ++index) {
      add_text(root.append_child("Object"), "Key", location_.prefix + keys[index]);
    }
    const std::string text = xml_text(request);
    Call call = bucket_call("POST", {{"delete", ""}});
    call.text = text;
    call.headers["content-md5"] = base64(md5(text));
    const pugi::xml_document result = parse_xml(service_.call(call).body, "DeleteResult");
    if (const pugi::xml_node error = result.first_child().child("Error")) {
      throw Error(printable(cat("s3://", location_.bucket, '/', error.child_value("Key"),
                                ": not deleted: ", error.child_value("Message"))));
    }
  }
}

}  // namespace rp::cloud
