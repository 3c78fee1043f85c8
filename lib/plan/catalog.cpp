#include "plan/catalog.h"

#include <fcntl.h>

#include <algorithm>

#include "base/binary.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "io/sealed.h"
#include "plan/columns.h"
#include "scan/blocks.h"

namespace rp {
namespace {

constexpr std::string_view kMagic = "ripplemake catalog 1\n";
constexpr int64_t kSecond = 1'000'000'000;

// A write in the same tick of the file system's clock would leave the stamp as it is.
bool is_settled(const Stamp& stamp, int64_t now) {
  return stamp.changed + (stamp.changed % kSecond == 0 ? 2 * kSecond : kSecond / 50) < now;
}

// Some consecutive segments of one file.
struct Stretch {
  Input* input;
  size_t first;
  size_t end;
};

void hash_stretch(const Stretch& stretch) {
  constexpr size_t kReadSize = 256 * kKiB;
  thread_local const Bytes memory = allocate_bytes(kReadSize);
  thread_local Hasher hasher;
  Input& input = *stretch.input;
  const File file = [&] {
    try {
      return File::open(input.path, O_RDONLY);
    } catch (const Error&) {
      if (!stamp_of(input.path)) throw InputChanged(printable(input.path));
      throw;
    }
  }();
  for (size_t segment = stretch.first; segment < stretch.end; ++segment) {
    const uint64_t stop = std::min(input.stamp.size, (segment + 1) * kSegmentSize);
    for (uint64_t at = segment * kSegmentSize; at < stop;) {
      const std::string_view bytes(memory.get(),
                                   file.read_at(memory.get(), std::min(kReadSize, stop - at), at));
      if (bytes.empty()) throw InputChanged(file.name());
      hasher.update(bytes);
      if (at == 0) input.compressed = compression_of(bytes) != Compression::kNone;
      at += bytes.size();
      if (at == input.stamp.size) input.open_line = !bytes.ends_with('\n');
    }
    input.segments[segment] = hasher.take();
  }
}

// Drops the text after the last line feed.
void drop_open_line(TextFile& file, std::vector<Range>& ranges) {
  Buffer text;
  while (!ranges.empty()) {
    Range& last = ranges.back();
    const uint64_t size = std::min(last.length, kSegmentSize);
    text.clear();
    file.read(last.end() - size, last.end())->fill(text, size);
    const size_t kept = text.view().rfind('\n') + 1;
    last.length -= size - kept;
    if (kept > 0) return;
    if (last.length == 0) ranges.pop_back();
  }
}

void put_input(Buffer& out, const Input& input) {
  put(out, input.path);
  out.grow_to(store(out.room(sizeof(Stamp)), input.stamp));
  put(out, (input.settled ? 1 : 0) | (input.compressed ? 2 : 0) | (input.open_line ? 4 : 0));
  put_signed(out, input.first_seen);
  put(out, input.segments);
  put(out, input.cuts.size());
  for (const auto& [rule, cuts] : input.cuts) {
    put(out, rule);
    put(out, cuts.possible ? 1 : 0);
    put(out, cuts.head_size);
    put(out, cuts.columns);
    put(out, cuts.ranges.size());
    for (const Range& range : cuts.ranges) put(out, range.length);
  }
}

void read_input(BinaryReader& in, Input& input) {
  input.path = in.text();
  input.stamp = load<Stamp>(in.bytes(sizeof(Stamp)).data());
  const uint64_t flags = in.number();
  input.settled = (flags & 1) != 0;
  input.compressed = (flags & 2) != 0;
  input.open_line = (flags & 4) != 0;
  input.first_seen = in.signed_number();
  input.segments.resize(in.number());
  for (Digest& digest : input.segments) digest = in.digest();
  for (uint64_t rules = in.number(); rules > 0; --rules) {
    Cuts& cuts = input.cuts[in.digest()];
    cuts.possible = in.number() != 0;
    cuts.head_size = in.number();
    cuts.columns = in.digest();
    cuts.ranges.resize(in.number());
    uint64_t offset = 0;
    for (Range& range : cuts.ranges) offset = (range = {offset, in.number()}).end();
  }
}

}  // namespace

Digest Input::content() const { return digest_of(stamp.size, segments); }

Piece Input::piece(std::optional<Range> range, uint64_t head_size) const {
  Expected expected{.size = stamp.size};
  for (const Range& span : {Range{0, head_size}, range.value_or(Range{0, stamp.size})}) {
    for (uint64_t i = span.offset / kSegmentSize; i * kSegmentSize < span.end(); ++i) {
      expected.segments[i] = segments.at(i);
    }
  }
  return {.path = path == "-" ? "./-" : path,
          .name = path,
          .range = range,
          .expected = std::move(expected)};
}

Catalog::Catalog(std::string path, size_t threads) : path_(std::move(path)), threads_(threads) {
  load();
}

void Catalog::load() {
  const auto saved = read_sealed(path_, kMagic);
  if (!saved) return;
  for (BinaryReader in(*saved); !in.done();) read_input(in, known_.emplace_back().input);
  by_path_.reserve(known_.size());
  for (Known& known : known_) by_path_[known.input.path] = &known;
}

void Catalog::save() {
  if (!changed_ && std::all_of(known_.begin(), known_.end(), [](const Known& k) { return k.used; }))
    return;
  Buffer out;
  for_each([&](const Input& input) { put_input(out, input); });
  write_sealed(path_, kMagic, out.view());
  changed_ = false;
}

std::vector<Input*> Catalog::update(const FoundFiles& files) {
  const int64_t now = 1000 * microseconds_now();
  std::vector<Input*> inputs;
  std::vector<Input*> doubted;
  std::vector<Digest> before;
  for (const auto& [path, stamp] : files) {
    const auto found = by_path_.find(path);
    Known& known =
        found != by_path_.end() ? *found->second : known_.emplace_back(Known{{.path = path}});
    Input& input = known.input;
    if (found == by_path_.end()) by_path_[input.path] = &known;
    inputs.push_back(&input);
    if (std::exchange(known.used, true) || (input.settled && input.stamp == stamp)) continue;
    doubted.push_back(&input);
    before.push_back(input.content());
    input.stamp = stamp;
    input.settled = is_settled(stamp, now);
  }
  hash(doubted);
  for (size_t i = 0; i < doubted.size(); ++i) {
    Input& input = *doubted[i];
    if (input.first_seen == 0 || input.content() != before[i]) input.first_seen = now / kSecond;
    input.cuts.clear();  // Even for the same contents: they may have been others in between.
  }
  changed_ = changed_ || !doubted.empty();
  return inputs;
}

void Catalog::hash(const std::vector<Input*>& inputs) const {
  constexpr size_t kLongest = 8;
  std::vector<Stretch> stretches;
  for (Input* input : inputs) {
    const size_t count = (input->stamp.size + kSegmentSize - 1) / kSegmentSize;
    input->segments.resize(count);
    input->compressed = input->open_line = false;
    for (size_t first = 0; first < count; first += kLongest) {
      stretches.push_back({input, first, std::min(count, first + kLongest)});
    }
  }
  for_each_parallel(stretches.size(), threads_, [&](size_t i) { hash_stretch(stretches[i]); });
}

const Cuts& Catalog::cuts(Input& input, const Options& reading, const CutRule& rule) {
  const Digest key = digest_of(kReaderVersion, reading.arguments(), rule.chunk_size, rule.parts,
                               rule.live ? 1 : 0);
  if (const auto found = input.cuts.find(key); found != input.cuts.end()) return found->second;
  const Settings settings(reading);
  const Piece piece = input.piece();
  TextFile file(piece, settings);
  Cuts cuts{.possible = file.direct(),
            .head_size = file.head_size(),
            .columns = digest_of(column_names(file))};
  if (cuts.possible) {
    cuts.ranges = rule.parts > 0 ? cut_into_parts(file, settings, rule.parts)
                                 : cut_by_size(file, settings, rule.chunk_size);
    if (rule.live && input.open_line) drop_open_line(file, cuts.ranges);
  }
  changed_ = true;
  return input.cuts[key] = std::move(cuts);
}

}  // namespace rp
