// What cannot be seen from a server on this machine: AWS's own examples and addresses.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "cloud/aws/crypto.h"
#include "cloud/aws/listing.h"
#include "cloud/aws/parts.h"
#include "cloud/aws/signer.h"
#include "record/time.h"

namespace rp::cloud {
namespace {

// The examples of "Signature Calculations for the Authorization Header" in the S3 API reference.
std::string example(std::string_view method, std::string_view path, const Query& query,
                    Headers headers, std::string_view body = "") {
  const std::string hash = to_hex(sha256(body));
  headers["host"] = "examplebucket.s3.amazonaws.com";
  headers["x-amz-content-sha256"] = hash;
  sign({method, url_encode_path(path), query, hash, "s3", "us-east-1",
        parse_iso_time("2013-05-24T00:00:00Z").value_or(0)},
       {"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"}, headers);
  return headers["authorization"];
}

std::string signature(const std::string& authorization) { return split(authorization, '=').back(); }

std::string object_url(const std::string& region, std::string_view place) {
  const Account account({.region = region});
  const Bucket bucket(account, Location::parse(place));
  return bucket.service().url(bucket.object_call("GET", "k"));
}

}  // namespace

TEST_CASE("signatures are those that AWS publishes") {
  CHECK(example("GET", "/test.txt", {}, {{"range", "bytes=0-9"}}) ==
        "AWS4-HMAC-SHA256 Credential=AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request, "
        "SignedHeaders=host;range;x-amz-content-sha256;x-amz-date, "
        "Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
  CHECK(signature(example("PUT", "/test$file.text", {},
                          {{"date", "Fri, 24 May 2013 00:00:00 GMT"},
                           {"x-amz-storage-class", "REDUCED_REDUNDANCY"}},
                          "Welcome to Amazon S3.")) ==
        "98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd");
  CHECK(signature(example("GET", "/", {{"lifecycle", ""}}, {})) ==
        "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543");
  CHECK(signature(example("GET", "/", {{"prefix", "J"}, {"max-keys", "2"}}, {})) ==
        "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
}

TEST_CASE("default addresses") {
  clearenv();
  setenv("HOME", "/nonexistent", 1);
  CHECK(object_url("", "s3://logs/a b") == "https://logs.s3.us-east-1.amazonaws.com/a%20b/k");
  CHECK(object_url("eu-west-2", "my.logs") == "https://s3.eu-west-2.amazonaws.com/my.logs/k");
  CHECK(object_url("cn-north-1", "logs") == "https://logs.s3.cn-north-1.amazonaws.com.cn/k");
  const Account account({.region = "eu-west-2"});
  CHECK(account.endpoint("lambda").host == "lambda.eu-west-2.amazonaws.com");
  CHECK(account.endpoint("iam").host == "iam.amazonaws.com");
  CHECK(account.endpoint("iam").signing_region == "us-east-1");
  CHECK_THROWS_AS(Account({.region = "example.org/"}), UsageError);
}

TEST_CASE("times carry their offset") {
  CHECK(parse_iso_time("1970-01-02T00:00:00.250Z") == 86400);
  CHECK(parse_iso_time("1970-01-02T02:00:00+02:00") == 86400);
}

TEST_CASE("a listing with gaps does not pass for a whole one") {
  const auto page = [](std::string_view inside) {
    return read_listing_page(cat("<ListBucketResult>", inside, "</ListBucketResult>"));
  };
  CHECK(page("").last);
  CHECK_FALSE(page("<NextContinuationToken>t</NextContinuationToken>").last);
  const std::string start =
      "<Contents><Key>a</Key><LastModified>1970-01-02T00:00:00.000Z</LastModified>";
  CHECK(page(start + "<Size>5</Size></Contents>").objects.at("a").modified == 86400);
  CHECK_THROWS_AS(page(start + "</Contents>"), Error);
}

TEST_CASE("the largest object fits S3's limits on parts") {
  const uint64_t size = 5 * 1024 * kGiB;
  const std::vector<Range> parts = cut_into_parts(size, 5 * kMiB);
  CHECK(parts.size() <= 10'000);
  CHECK(parts.front().length <= 5 * kGiB);
  CHECK(parts.back().end() == size);
}

}  // namespace rp::cloud
