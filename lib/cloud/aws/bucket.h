// The objects under one prefix of an S3 bucket. Keys are relative to that prefix.
#pragma once

#include "cloud/aws/listing.h"
#include "cloud/aws/service.h"

namespace rp::cloud {

struct Location {
  std::string bucket;
  std::string prefix;  // Empty, or ending in '/'.

  // "s3://bucket/prefix" or "bucket/prefix". Throws UsageError.
  static Location parse(std::string_view text);
  std::string url(std::string_view key = "") const {
    return cat("s3://", bucket, '/', prefix, key);
  }
};

class Bucket {
 public:
  Bucket(const Account& account, Location location);

  const Location& location() const { return location_; }
  const Service& service() const { return service_; }
  // A call about one object, to be completed by the caller.
  Call object_call(std::string method, std::string_view key) const;
  // A call about the bucket itself.
  Call bucket_call(std::string method, Query query) const;

  // These give nothing if there is no such object.
  std::optional<HttpResponse> get(std::string_view key) const;
  std::optional<HttpResponse> head(std::string_view key) const;

  void put(std::string_view key, std::string_view bytes) const;
  // Writes only while the object has this ETag, or for an empty `etag` while there is none.
  bool put_if(std::string_view key, std::string_view bytes, const std::string& etag = "") const;

  // Every key that starts with `start`. Throws rather than return a part of them.
  Listing list(std::string_view start = "") const;
  void remove(const Strings& keys) const;

 private:
  Location location_;
  Service service_;
};

}  // namespace rp::cloud
