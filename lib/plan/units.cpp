// Cutting large inputs and packing small ones.
#include <algorithm>

#include "base/binary.h"
#include "format/formats.h"
#include "ops/split.h"
#include "plan/packing.h"
#include "plan/planner.h"

namespace rp {
namespace {

constexpr uint64_t kCompressionRatio = 6;
constexpr uint64_t kFileOverhead = 16 * kKiB;  // Opening a file takes as long as reading this much.
constexpr uint64_t kMostParts = 1'000'000;

uint64_t chunk_size_of(const Stream& stream) {
  return stream.chunk_size > 0 ? stream.chunk_size : kDefaultChunkSize;
}

// Every chunk of a collation sorts and stores its groups again, so its chunks are larger.
uint64_t cut_size_of(const Entry& entry, const Stream& stream) {
  const uint64_t factor = entry.kind == &kCollate && stream.chunk_size == 0 ? 2 : 1;
  return factor * chunk_size_of(stream);
}

bool can_share_a_job(const Stream& stream, const Slice& a, const Slice& b) {
  return a.bin == b.bin && a.binding == b.binding && &stream.format_of(a) == &stream.format_of(b);
}

// Whether the records of two slices of one format read back the same from one file.
bool keep_their_fields(Catalog& catalog, const Stream& stream, const Slice& a, const Slice& b) {
  if (stream.reading.has("parse") || !is_table(stream.format_of(a))) return true;
  if (a.input == nullptr || b.input == nullptr) return false;  // Their columns are not known yet.
  const Options reading = format_part(stream.reading);
  return catalog.cuts(*a.input, reading, {.parts = 1}).columns ==
         catalog.cuts(*b.input, reading, {.parts = 1}).columns;
}

// At most this many: a chunk is never smaller than a record.
uint64_t parts_of(const Slice& slice, const CutRule& rule) {
  const uint64_t parts =
      rule.parts > 0 ? rule.parts : (slice.weight + rule.chunk_size - 1) / rule.chunk_size;
  if (parts > kMostParts)
    throw UsageError("that would make more than ", kMostParts, " chunks of one file");
  return parts;
}

bool needs_cutting(const Slice& slice, const CutRule& rule) {
  const bool large = slice.weight > rule.chunk_size + rule.chunk_size / 4;
  const bool unfinished = rule.live && slice.input != nullptr && slice.input->open_line;
  return large || unfinished;
}

void add_packs(Slices slices, uint64_t size, std::vector<Unit>& units) {
  std::vector<Packable> members;
  members.reserve(slices.size());
  for (const Slice& slice : slices)
    members.push_back({slice.fingerprint().low, slice.weight + kFileOverhead});
  auto begin = std::make_move_iterator(slices.begin());
  for (const size_t end : group_ends(members, size)) {
    units.emplace_back(begin, std::make_move_iterator(slices.begin() + end));
    begin = std::make_move_iterator(slices.begin() + end);
  }
}

// A chunk depends only on the segments that it reads, so appending to a file changes just its tail.
Digest fingerprint_of(const Slice& chunk) {
  const Piece piece = chunk.input->piece(chunk.range, chunk.head_size);
  std::vector<Digest> segments;
  for (const auto& [index, digest] : piece.expected.value_or(Expected()).segments)
    segments.push_back(digest);
  const Range range = chunk.range.value_or(Range());
  return digest_of(segments, range.offset, range.length,
                   range.end() == chunk.input->stamp.size ? 1 : 0);
}

}  // namespace

Slices Planner::slices_of(const std::vector<Input*>& inputs) const {
  Slices slices;
  slices.reserve(inputs.size());
  for (Input* input : inputs) {
    slices.push_back(
        {.input = input,
         .family = digest_of(input->content(), static_cast<int>(compression_named(input->path))),
         .weight = input->stamp.size * (input->compressed ? kCompressionRatio : 1),
         .first_seen = input->first_seen,
         .source = input->path});
  }
  return slices;
}

// Ranges of an input; none if it cannot be cut in place.
Slices Planner::cut(const Slice& slice, const Stream& stream, const CutRule& rule,
                    bool one_family) {
  if (slice.input == nullptr || slice.range || slice.input->compressed) return {};
  parts_of(slice, rule);  // Refuses too many, before the file is read.
  const Cuts& cuts = request_.catalog.cuts(*slice.input, format_part(stream.reading), rule);
  if (!cuts.possible) return {};
  Slices chunks(std::max<size_t>(cuts.ranges.size(), 1), slice);
  for (size_t i = 0; i < chunks.size(); ++i) {
    Slice& chunk = chunks[i];
    chunk.range = cuts.ranges.empty() ? Range() : cuts.ranges[i];
    chunk.head_size = cuts.head_size;
    chunk.weight = cuts.ranges.empty() ? 0 : cuts.ranges[i].length;
    if (one_family) {
      chunk.family = digest_of(slice.family, rule.chunk_size, rule.parts, rule.live ? 1 : 0);
      chunk.number = i + 1;
      chunk.count = chunks.size();
    } else {
      chunk.family = fingerprint_of(chunk);
    }
  }
  return chunks;
}

void Planner::apply_split(Stream& stream, bool appendable) {
  const bool live = pipeline().settings.has("live");
  const auto split = std::exchange(stream.split, std::nullopt);
  if (!split && !live) return;
  CutRule rule = split ? split->second : CutRule{.parts = 1};
  rule.live = live;
  check_job_count(std::min(rule.parts, kMostParts) *
                  std::ranges::count_if(stream.slices, [&](const Slice& slice) {
                    return &stream.format_of(slice) != &kRaw;
                  }));
  Slices chunks;
  for (const Slice& slice : stream.slices) {
    const Format& format = stream.format_of(slice);
    const uint64_t parts = parts_of(slice, rule);
    const bool unfinished = live && slice.input != nullptr && slice.input->open_line;
    Slices some = &format != &kRaw && (parts > 1 || unfinished)
                      ? cut(slice, stream, rule, !appendable)
                      : Slices();
    if (some.empty() && &format != &kRaw && parts > 1 && split) {
      // What is compressed, or not made yet, is split by a job. Its conditions stay pending.
      Stream whole{
          .slices = {slice}, .reading = format_part(stream.reading), .after = stream.after};
      if (const auto bad = stream.reading.find("bad")) whole.reading.add("bad", *bad);
      const Entry& entry = pipeline().entries[split->first - 1];
      Step cutter = step(entry, "rp-split", whole, extension_of(format));
      cutter.task.options.add("parts", cat(cutter.files = parts));
      some = add_job(entry, cutter, whole, whole.slices);
      for (Slice& chunk : some) chunk.format = &format;
    }
    if (some.empty()) some = {slice};
    check_job_count(chunks.size() + some.size());
    chunks.insert(chunks.end(), some.begin(), some.end());
  }
  stream.slices = std::move(chunks);
}

bool Planner::boundaries_matter(const Entry& entry) const {
  return std::ranges::any_of(pipeline().entries, [&](const Entry& later) {
    const bool reads_it =
        later.from == entry.number ||
        (later.kind == &kInitiate && later.parameters.count("input_key_prefix", 0) == entry.number);
    return reads_it && (later.kind->reach == Reach::kFile || later.parameters.has("batch_size") ||
                        mentions_file(later.parameters) || mentions_file(later.reading) ||
                        (later.kind->reach == Reach::kRecord && boundaries_matter(later)));
  });
}

bool Planner::stands_alone(const Slice& slice, const Stream& stream) {
  return slice.input != nullptr && slice.weight > chunk_size_of(stream) / 8;
}

std::vector<Unit> Planner::units(const Entry& entry, Stream& stream, bool rewritten) {
  const bool reduces = entry.kind->reach == Reach::kAll || entry.kind == &kMatch;
  std::vector<Unit> units;
  if (stream.split ||
      (!reduces && (entry.kind->reach == Reach::kFile || boundaries_matter(entry)))) {
    if (!stream.split && stream.chunk_size > 0) stream.split = {entry.number, {stream.chunk_size}};
    apply_split(stream, reduces || pipeline().settings.has("live"));
    for (const Slice& slice : stream.slices) units.push_back({slice});
    return units;
  }

  const CutRule rule{cut_size_of(entry, stream), 0, pipeline().settings.has("live")};
  const auto fit = [&](const Slice& a, const Slice& b) {
    return can_share_a_job(stream, a, b) &&
           (!rewritten || keep_their_fields(request_.catalog, stream, a, b));
  };
  Slices waiting;
  const auto pack = [&] { add_packs(std::exchange(waiting, {}), chunk_size_of(stream), units); };
  for (const Slice& slice : stream.slices) {
    const Slices chunks = needs_cutting(slice, rule) ? cut(slice, stream, rule, false) : Slices();
    check_job_count(units.size() + chunks.size());
    if (!waiting.empty() && !fit(waiting.back(), slice)) pack();
    // Packing stage files would make one file's next step wait for its neighbours.
    if (chunks.size() > 1 || stands_alone(slice, stream) || (slice.input == nullptr && !reduces)) {
      pack();
      for (const Slice& alone : chunks.empty() ? Slices{slice} : chunks) units.push_back({alone});
    } else {
      waiting.push_back(chunks.empty() ? slice : chunks[0]);
    }
  }
  pack();
  return units;
}

}  // namespace rp
