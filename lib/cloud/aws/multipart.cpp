#include "cloud/aws/multipart.h"

#include "base/binary.h"
#include "base/report.h"
#include "cloud/aws/xml.h"
#include "io/output.h"

namespace rp::cloud {
namespace {

// A note is two lines: the upload's id, and its key.
std::string notes_of(const Bucket& bucket, const std::string& journal) {
  return join_path(journal, digest_of(bucket.service().url(bucket.object_call("", ""))).hex());
}

void abort_upload(const Bucket& bucket, const std::string& key, const std::string& id) {
  Call call = bucket.object_call("DELETE", key);
  call.query["uploadId"] = id;
  bucket.service().call_if_found(call);
}

}  // namespace

Multipart::Multipart(const Bucket& bucket, const Object& object, const Headers& headers,
                     size_t parts, const std::string& journal)
    : bucket_(bucket), key_(object.key), parts_(parts) {
  if (!journal.empty()) {
    note_ = join_path(notes_of(bucket, journal), digest_of(key_, object.digest).hex());
    id_ = split(read_file(note_).value_or(""), '\n').front();
  }
  if (!id_.empty() && resume()) return;
  Call create = bucket.object_call("POST", key_);
  create.query["uploads"] = "";
  create.headers = headers;
  create.headers["x-amz-checksum-algorithm"] = "CRC32C";
  id_ = parse_xml(bucket.service().call(create).body, "InitiateMultipartUploadResult")
            .first_child()
            .child_value("UploadId");
  if (!note_.empty()) write_file(note_, cat(id_, '\n', key_));
}

Multipart::~Multipart() {
  try {
    if (!completed_) abort_upload(bucket_, key_, id_);
    if (!note_.empty()) remove_file(note_);
  } catch (const std::exception& error) {
    report("an unfinished upload was left behind: ", error.what());
  }
}

Call Multipart::call(std::string method) const {
  Call result = bucket_.object_call(std::move(method), key_);
  result.query["uploadId"] = id_;
  return result;
}

bool Multipart::resume() {
  Call list = call("GET");
  while (const auto response = bucket_.service().call_if_found(list)) {
    const pugi::xml_document document = parse_xml(response->body, "ListPartsResult");
    const pugi::xml_node page = document.first_child();
    for (const pugi::xml_node part : page.children("Part")) {
      const size_t index = part.child("PartNumber").text().as_ullong() - 1;
      if (index >= parts_.size()) continue;
      parts_[index] = {part.child_value("ETag"), part.child_value("ChecksumCRC32C")};
    }
    if (!page.child("IsTruncated").text().as_bool()) return true;
    // Without a way on, the parts that are not listed yet are sent again.
    const std::string next = page.child_value("NextPartNumberMarker");
    if (parse_count(next) <= parse_count(list.query["part-number-marker"])) return true;
    list.query["part-number-marker"] = next;
  }
  parts_.assign(parts_.size(), {});
  return false;
}

void Multipart::send(size_t index, const Body& body, const std::string& crc) {
  if (parts_[index].crc == crc) return;
  Call put = call("PUT");
  put.query["partNumber"] = cat(index + 1);
  put.headers["x-amz-checksum-crc32c"] = crc;
  put.data = body;
  parts_[index] = {bucket_.service().call(put).header("etag"), crc};
}

void Multipart::complete(const Headers& conditions) {
  pugi::xml_document request;
  pugi::xml_node root = request.append_child("CompleteMultipartUpload");
  for (size_t index = 0; index < parts_.size(); ++index) {
    const pugi::xml_node part = root.append_child("Part");
    add_text(part, "PartNumber", cat(index + 1));
    add_text(part, "ETag", parts_[index].etag);
    add_text(part, "ChecksumCRC32C", parts_[index].crc);
  }
  const std::string text = xml_text(request);
  Call post = call("POST");
  post.headers = conditions;
  post.headers["content-type"] = "application/xml";
  post.text = text;
  parse_xml(bucket_.service().call(post).body, "CompleteMultipartUploadResult");
  completed_ = true;
}

void Multipart::abort_noted(const Bucket& bucket, const std::string& journal) {
  const std::string notes = notes_of(bucket, journal);
  for (const std::string& name : list_directory(notes)) {
    const Strings lines = split(read_file(join_path(notes, name)).value_or(""), '\n');
    if (lines.size() == 2) abort_upload(bucket, lines[1], lines[0]);
    remove_file(join_path(notes, name));
  }
}

}  // namespace rp::cloud
