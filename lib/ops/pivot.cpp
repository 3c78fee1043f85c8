#include "ops/pivot.h"

#include <algorithm>

#include "base/utf8.h"
#include "io/spool.h"
#include "record/json.h"

namespace rp {
namespace {

// Keeps the records whose positions hash lowest: a fair sample that does not depend on the threads.
class alignas(64) Sampler {
 public:
  void offer(const Position& position, size_t wanted, const std::function<std::string()>& key) {
    uint64_t rank = (position.ordinal + (position.piece << 44) + 1) * 0x9e3779b97f4a7c15;
    rank = (rank ^ rank >> 32) * 0xd6e8feb86659fd93;
    if (rank > cutoff_) return;
    picks.emplace_back(rank, key());
    if (picks.size() >= 2 * wanted) trim_to(wanted);
  }
  void trim_to(size_t wanted) {
    if (picks.size() <= wanted) return;
    std::nth_element(picks.begin(), picks.begin() + wanted, picks.end());
    cutoff_ = picks[wanted].first;
    picks.resize(wanted);
  }

  std::vector<std::pair<uint64_t, std::string>> picks;

 private:
  uint64_t cutoff_ = UINT64_MAX;
};

// The key as it will be read back from a pivot file, which spells a missing value as null.
std::string as_stored(std::string_view encoded, const Key& key) {
  BinaryReader parts(encoded);
  Arena arena;
  Buffer stored;
  for (const auto& part : key.parts()) {
    Buffer text;
    decode_value(parts, part.direction, text);
    encode_value(stored, json_value(text.view(), arena), part.direction);
  }
  return std::string(stored.view());
}

std::vector<Sample> sample_records(Reader& reader, const Options& options, size_t bins) {
  const Key key(options.all("key"), reader.fields());
  const size_t wanted = std::clamp<size_t>(200 * bins, 10'000, 1'000'000);
  std::vector<Sampler> samplers(reader.settings().threads);
  reader.scan([&](size_t thread, Sieve& sieve, Buffer& /*out*/) {
    uint32_t row = 0;
    Buffer encoded;
    const std::function<std::string()> key_of_row = [&] {
      encoded.clear();
      key.encode(sieve.values(row), sieve.arena(), encoded);
      return std::string(encoded.view());
    };
    for (const uint32_t kept : sieve.kept())
      samplers[thread].offer(sieve.position(row = kept), wanted, key_of_row);
  });
  Sampler all;
  for (Sampler& sampler : samplers) std::ranges::move(sampler.picks, std::back_inserter(all.picks));
  all.trim_to(wanted);
  std::ranges::sort(all.picks);
  const uint64_t records = reader.ledger().tally().counts.kept;
  std::vector<Sample> samples;
  for (const auto& [rank, encoded] : all.picks) {
    const bool rounds_up = samples.size() < records % all.picks.size();
    samples.push_back({as_stored(encoded, key), records / all.picks.size() + (rounds_up ? 1 : 0)});
  }
  return samples;
}

// One sample for each line; a line without an upper key gives an empty one.
std::vector<Sample> read_bins(Reader& reader, const Key& key) {
  const size_t upper = reader.fields().add("upper", Need::kMentioned);
  const size_t records = reader.fields().add("records", Need::kMentioned);
  std::vector<Sample> bins;
  const auto sieve = reader.make_sieve();
  for (size_t piece = 0; piece < reader.pieces().size(); ++piece) {
    const auto blocks = reader.open(piece);
    for (bool more = true; more;) {
      more = sieve->read(*blocks, reader.pieces()[piece], piece);
      reader.ledger().enter(sieve->sift());
      for (const uint32_t row : sieve->kept()) {
        const Value* values = sieve->values(row);
        std::vector<Member> parts;
        if (values[upper].kind == Kind::kArray) json_members(values[upper], sieve->arena(), parts);
        if (values[upper].kind == Kind::kMissing ||
            (!values[upper].is_absent() && parts.size() != key.parts().size())) {
          throw Error(reader.ledger().place(piece, sieve->line(row)),
                      ": not a pivot from rp-pivot for ", counted(key.parts().size(), "key"));
        }
        Buffer encoded;
        for (size_t i = 0; i < parts.size(); ++i)
          encode_value(encoded, parts[i].value, key.parts()[i].direction);
        bins.push_back({std::string(encoded.view()),
                        static_cast<uint64_t>(std::max<int64_t>(values[records].digits, 0))});
      }
    }
  }
  return bins;
}

void append_bin(Buffer& out, size_t number, const Sample& bin, const Key& key) {
  out.append(cat("{\"bin\":", number, ",\"records\":", bin.weight, ",\"upper\":"));
  BinaryReader encoded(bin.key);
  char separator = '[';
  for (size_t i = 0; i < key.parts().size() && !bin.key.empty(); ++i) {
    out.append(std::exchange(separator, ','));
    decode_value(encoded, key.parts()[i].direction, out);
  }
  out.append(bin.key.empty() ? "null}\n" : "]}\n");
}

}  // namespace

size_t bin_count(const Options& options, std::string_view name, size_t otherwise) {
  const size_t bins = options.count(name, otherwise, 1);
  if (bins > kMostBins) throw UsageError("there can be at most ", kMostBins, " bins");
  return bins;
}

std::vector<Sample> quantiles(std::vector<Sample> samples, size_t bins) {
  std::ranges::sort(samples, {}, &Sample::key);
  uint64_t left = 0;
  for (const Sample& sample : samples) left += sample.weight;
  std::vector<Sample> result;
  for (auto next = samples.begin(); result.size() < bins;) {
    // Each bin takes its share of what is left, so that one frequent key does not empty the others.
    const uint64_t share = std::max<uint64_t>(left / (bins - result.size()), 1);
    Sample bin{result.empty() ? "" : result.back().key};
    for (; next != samples.end() && (bin.weight < share || next->key == bin.key); ++next) {
      bin = {next->key, bin.weight + next->weight};
    }
    left -= bin.weight;
    result.push_back(std::move(bin));
  }
  return result;
}

void find_pivots(Reader& reader, const Options& options, Sink& out) {
  options.required("key");
  options.required("number");
  const size_t bins = bin_count(options, "number", 1);
  FieldSet unread;
  const Key key(options.all("key"), unread);
  std::vector<Sample> samples =
      options.has("merge") ? read_bins(reader, key) : sample_records(reader, options, bins);
  std::erase_if(samples, [](const Sample& sample) { return sample.weight == 0; });
  Gatherer lines(out);
  size_t number = 0;
  for (const Sample& bin : quantiles(std::move(samples), bins))
    append_bin(lines.buffer(), ++number, bin, key);
  lines.flush();
}

Strings read_pivots(const std::string& path, const Key& key) {
  Reader reader({{"format", "jsonl"}}, {Piece::whole(path)});
  Strings uppers;
  for (Sample& bin : read_bins(reader, key)) uppers.push_back(std::move(bin.key));
  if (uppers.empty()) throw Error(printable(path), ": holds no pivots");
  uppers.pop_back();
  if (!std::ranges::is_sorted(uppers))
    throw Error(printable(path), ": the pivots are not in the order of this key");
  return uppers;
}

}  // namespace rp
