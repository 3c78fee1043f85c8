#include "make/journal.h"

#include <fcntl.h>

#include <algorithm>

namespace rp {
namespace {

Digest digest_of_text(const std::string& path) {
  const auto file = std::make_shared<File>(File::open(path, O_RDONLY));
  try {
    return digest_source(*decompress(stream_source(file), compression_named(path), file->name()));
  } catch (const Error&) {  // It has been edited.
    return {};
  }
}

}  // namespace

Journal::Journal(const std::string& view_path)
    : path_(view_path.substr(0, view_path.rfind('.')) + ".journal") {}

void Journal::note(const std::string& result, const Digest& digest) {
  if (file_.descriptor() < 0) file_ = File::open(path_, O_WRONLY | O_CREAT | O_TRUNC);
  file_.write(cat(digest.hex(), ' ', to_hex(result), '\n'));
}

void Journal::replay(View& view) const {
  const auto unfinished = [](const auto& result) { return result.second.fingerprint == Digest(); };
  if (std::ranges::none_of(view.results, unfinished)) return;
  for (const auto& line : split(read_file(path_).value_or(""), '\n')) {
    const Strings words = split(line, ' ');
    const auto noted = Digest::parse(words.front());
    const auto result = view.results.find(from_hex(words.back()).value_or(""));
    if (!noted || result == view.results.end() || !unfinished(*result)) continue;
    const std::string& path = result->first;
    const auto stamp = stamp_of(path);
    if (!stamp || stamp == result->second.file.stamp) continue;
    const Digest stored = digest_file(path);
    if (stored == noted || digest_of_text(path) == noted)
      result->second.file = {path, *stamp, stored};
  }
}

}  // namespace rp
