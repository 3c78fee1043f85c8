#include <fcntl.h>

#include "cloud/aws/crypto.h"
#include "cloud/aws/multipart.h"
#include "cloud/aws/parts.h"

namespace rp::cloud {
namespace {

constexpr const char* kDigestHeader = "x-amz-meta-ripplemake-digest";

// Each part is read twice: for its checksum, and to send it. The server refuses a difference.
class Uploading final : public Moving {
 public:
  Uploading(const Bucket& bucket, Upload& upload, size_t parts, const std::string& journal)
      : bucket_(bucket),
        upload_(upload),
        file_(std::make_shared<File>(File::open(upload.path, O_RDONLY))),
        metadata_{{kDigestHeader, upload.object.digest.hex()}} {
    if (upload.first_wins) conditions_.emplace("if-none-match", "*");
    if (parts > 1) multipart_.emplace(bucket, upload.object, metadata_, parts, journal);
  }

  void move(size_t index, Range range) override {
    const Body body{range.length, [&] { return read(range); }};
    const std::string crc = crc32c(*read(range));
    if (multipart_) return multipart_->send(index, body, crc);
    Call put = bucket_.object_call("PUT", upload_.object.key);
    put.headers = metadata_;
    put.headers.merge(conditions_);
    put.headers["x-amz-checksum-crc32c"] = crc;
    put.data = body;
    publish([&] { bucket_.service().call(put); });
  }

  void finish() override {
    if (multipart_) publish([&] { multipart_->complete(conditions_); });
  }

 private:
  SourcePtr read(Range range) const {
    if (upload_.expected) {
      return checked_source(file_, range.offset, range.end(), *upload_.expected);
    }
    if (Stamp::of(file_->status()).size < range.end()) throw InputChanged(file_->name());
    return range_source(file_, range.offset, range.end());
  }

  // An upload that is gone was completed by an attempt whose answer was lost.
  void publish(const std::function<void()>& write) {
    try {
      write();
    } catch (const Refusal& refusal) {
      if (refusal.status != 412 && refusal.code != "NoSuchUpload") throw;
      const Object stored = describe_object(bucket_, upload_.object.key);
      if (!upload_.first_wins && stored != upload_.object) throw;
      upload_.object = stored;
    }
  }

  const Bucket& bucket_;
  Upload& upload_;
  FilePtr file_;
  Headers metadata_;
  Headers conditions_;
  std::optional<Multipart> multipart_;
};

}  // namespace

Object describe_object(const Bucket& bucket, const std::string& key) {
  const HttpResponse response = bucket.service().call(bucket.object_call("HEAD", key));
  const auto size = parse_count(response.header("content-length"));
  const auto digest = Digest::parse(response.header(kDigestHeader));
  if (!size || !digest) {
    throw DamagedObject(bucket.location().url(key), ": was written by another program; delete it");
  }
  return {key, *size, *digest};
}

void upload(const Bucket& bucket, std::vector<Upload>& uploads, const TransferSettings& settings) {
  std::vector<uint64_t> sizes;
  sizes.reserve(uploads.size());
  for (const Upload& upload : uploads) sizes.push_back(upload.object.size);
  move_in_parts(sizes, settings, [&](size_t file, size_t parts) {
    return std::make_unique<Uploading>(bucket, uploads[file], parts, settings.journal);
  });
}

}  // namespace rp::cloud
