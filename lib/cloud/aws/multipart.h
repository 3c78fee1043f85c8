// An object uploaded in parts. Parts are billed until the upload is completed or aborted.
#pragma once

#include "cloud/aws/transfer.h"

namespace rp::cloud {

class Multipart {
 public:
  // Goes on with the upload that `journal` notes for this object, or begins one with `headers`.
  Multipart(const Bucket& bucket, const Object& object, const Headers& headers, size_t parts,
            const std::string& journal);
  Multipart(const Multipart&) = delete;
  Multipart& operator=(const Multipart&) = delete;
  // Aborts the upload unless it was completed.
  ~Multipart();

  // Sends a part, unless the server holds it already. Different parts may be sent at once.
  void send(size_t index, const Body& body, const std::string& crc);
  void complete(const Headers& conditions);

  // Aborts what `journal` still notes for this bucket.
  static void abort_noted(const Bucket& bucket, const std::string& journal);

 private:
  struct Part {
    std::string etag;
    std::string crc;
  };

  Call call(std::string method) const;
  bool resume();

  const Bucket& bucket_;
  std::string key_;
  std::string note_;  // The path of its entry in the journal.
  std::string id_;
  std::vector<Part> parts_;
  bool completed_ = false;
};

}  // namespace rp::cloud
