#include <fcntl.h>
#include <unistd.h>

#include "base/binary.h"
#include "base/utf8.h"
#include "cloud/aws/parts.h"
#include "io/signals.h"
#include "io/temporary.h"

namespace rp::cloud {
namespace {

[[noreturn]] void damaged(const Bucket& bucket, const Object& object, std::string_view how) {
  throw DamagedObject(printable(bucket.location().url(object.key)), ": ", how,
                      "; `rp-s3sync push --verify` repairs it from a sound copy");
}

// Fills a hidden file beside the target. Past the object's end it holds a mark for each part that
// has arrived, so what a kill leaves behind is not fetched again.
class Downloading final : public Moving {
 public:
  Downloading(const Bucket& bucket, const Download& download, size_t parts, uint64_t part_size)
      : bucket_(bucket), download_(download), in_parts_(parts > 1) {
    partial_ = temporary_name(download.path, digest_of(download.object.digest, part_size).hex());
    make_directories(parent_of(download.path));
    const Uninterrupted steps;
    file_ = File::open(partial_, O_RDWR | O_CREAT | O_NOFOLLOW, download.path);
    remove_on_signal(partial_);
    if (struct stat old{}; stat(download.path.c_str(), &old) == 0) {  // A private file stays so.
      fchmod(file_.descriptor(), (old.st_mode & 0666) | S_IRUSR | S_IWUSR);
    }
  }
  Downloading(const Downloading&) = delete;
  Downloading& operator=(const Downloading&) = delete;
  ~Downloading() override {
    if (!named_) unlink(partial_.c_str());
    keep_on_signal(partial_);
  }

  void move(size_t index, Range range) override {
    const uint64_t mark_offset = download_.object.size + index;
    char mark = 0;
    if (in_parts_ && file_.read_at(&mark, 1, mark_offset) == 1 && mark != 0) return;
    download_range(bucket_, download_.object, range, file_);
    if (in_parts_) file_.write_at("+", mark_offset);
  }

  void finish() override {
    const Object& object = download_.object;
    if (in_parts_ && ftruncate(file_.descriptor(), static_cast<off_t>(object.size)) != 0) {
      throw_errno(file_.name());
    }
    if (download_.digest(partial_) != object.digest) {  // The damage may have been on the way.
      download_range(bucket_, object, {0, object.size}, file_);
      if (download_.digest(partial_) != object.digest) {
        damaged(bucket_, object, "is damaged: its checksum is wrong");
      }
    }
    if (download_.executable) {
      const mode_t mode = file_.status().st_mode;
      fchmod(file_.descriptor(), mode | (mode & 0444) >> 2);
    }
    file_.close();
    if (rename(partial_.c_str(), download_.path.c_str()) != 0) throw_errno(file_.name());
    named_ = true;
  }

 private:
  const Bucket& bucket_;
  const Download& download_;
  bool in_parts_;
  std::string partial_;
  File file_;
  bool named_ = false;
};

}  // namespace

void download_range(const Bucket& bucket, const Object& object, Range range, const File& file) {
  if (range.length == 0) return;
  Call get = bucket.object_call("GET", object.key);
  if (range.length < object.size) {
    get.headers["range"] = cat("bytes=", range.offset, '-', range.end() - 1);
  }
  uint64_t received = 0;
  get.receiver = [&](std::string_view bytes, uint64_t offset) {
    received = offset + bytes.size();
    if (received > range.length) damaged(bucket, object, "is damaged: it is too long");
    file.write_at(bytes, range.offset + offset);
  };
  try {
    bucket.service().call(get);
  } catch (const Refusal& refusal) {
    if (refusal.not_found()) damaged(bucket, object, "is missing");
    if (refusal.status != 416) throw;
  }
  if (received < range.length) damaged(bucket, object, "is damaged: it is too short");
}

void download(const Bucket& bucket, const std::vector<Download>& downloads,
              const TransferSettings& settings) {
  std::vector<uint64_t> sizes;
  sizes.reserve(downloads.size());
  for (const Download& download : downloads) sizes.push_back(download.object.size);
  move_in_parts(sizes, settings, [&](size_t file, size_t parts) {
    return std::make_unique<Downloading>(bucket, downloads[file], parts, settings.part_size);
  });
  // A kill may have left the start of an earlier version.
  Strings paths;
  paths.reserve(downloads.size());
  for (const Download& download : downloads) paths.push_back(download.path);
  remove_temporaries(paths);
}

}  // namespace rp::cloud
