#include "ops/run_file.h"

#include <algorithm>

namespace rp {
namespace {

constexpr size_t kMostSamples = 512;

class RangeRun final : public Run {
 public:
  RangeRun(RunPtr run, std::optional<std::string> lower, std::optional<std::string> upper)
      : run_(std::move(run)),
        lower_(std::move(lower)),
        upper_(std::move(upper)),
        upper_word_(key_word(Buffer(upper_.value_or("")).view(), 0)) {}

  bool next() override {
    do {
      if (!run_->next()) return false;
    } while (lower_ && run_->key.substr(0, kSampledKeySize) <= *lower_);
    lower_.reset();
    key = run_->key;
    payload = run_->payload;
    return !upper_ || key_word(key, 0) < upper_word_ || key.substr(0, kSampledKeySize) <= *upper_;
  }

 private:
  RunPtr run_;
  std::optional<std::string> lower_;
  std::optional<std::string> upper_;
  uint64_t upper_word_;
};

}  // namespace

void write_run_file(Run& run, size_t suffix, std::string_view signature, std::string_view header,
                    Sink& out) {
  Buffer bytes(signature);
  put(bytes, header);
  out.write(bytes.view());
  std::vector<std::pair<std::string, uint64_t>> index;
  uint64_t offset = bytes.size();
  uint64_t spacing = 1;
  RunWriter writer(out);
  while (run.next()) {
    const std::string_view key = run.key.substr(0, run.key.size() - suffix);
    if (index.empty() || offset >= index.back().second + spacing)
      index.emplace_back(key.substr(0, kSampledKeySize), offset);
    if (index.size() == kMostSamples) {  // Keep every other one.
      for (size_t i = 1; i < kMostSamples / 2; ++i) index[i] = std::move(index[2 * i]);
      index.resize(kMostSamples / 2);
      spacing = (offset - bytes.size()) / index.size();
    }
    offset += writer.add(key, run.payload);
  }
  writer.finish();
  bytes.clear();
  for (const auto& [key, place] : index) {
    put(bytes, key);
    put(bytes, place);
  }
  bytes.grow_to(store(bytes.room(sizeof offset), offset + 1));
  out.write(bytes.view());
}

RunFile::RunFile(const Piece& piece, std::string_view signature) : file_(piece) {
  const auto bytes_at = [&](uint64_t begin, uint64_t size) {
    Buffer bytes;
    if (begin + size > file_.size().value_or(0) || begin + size < begin ||
        !file_.read(begin, begin + size)->fill(bytes, size)) {
      throw Error(file_.name(), ": not a whole file from rp-sort --partial");
    }
    return std::string(bytes.view());
  };
  const std::string start = bytes_at(0, signature.size() + kMaxVarint);
  if (!start.starts_with(signature))
    throw Error(file_.name(), ": not written by rp-sort --partial with this key and format");
  BinaryReader counted(std::string_view(start).substr(signature.size()));
  const uint64_t header_size = counted.number();
  header_ = bytes_at(start.size() - counted.rest().size(), header_size);
  begin_ = start.size() - counted.rest().size() + header_size;
  const uint64_t trailer = file_.size().value_or(0) - sizeof end_;
  end_ = load<uint64_t>(bytes_at(trailer, sizeof end_).data());
  const std::string samples = bytes_at(end_, trailer - end_);
  for (BinaryReader in(samples); !in.done();) {
    const std::string_view key = in.text();
    index_.emplace_back(key, in.number());
  }
}

std::vector<Sample> RunFile::samples() const {
  std::vector<Sample> samples;
  for (size_t i = 0; i < index_.size(); ++i) {
    samples.push_back({index_[i].first,
                       (i + 1 < index_.size() ? index_[i + 1].second : end_) - index_[i].second});
  }
  return samples;
}

RunPtr RunFile::read(const std::optional<std::string>& lower,
                     const std::optional<std::string>& upper) const {
  uint64_t begin = begin_;
  for (const auto& [key, offset] : index_) {
    if (lower && key <= *lower) begin = offset;
  }
  return std::make_unique<RangeRun>(read_run(file_.read(begin, end_), file_.name()), lower, upper);
}

}  // namespace rp
