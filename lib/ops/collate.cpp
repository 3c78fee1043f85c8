#include "ops/collate.h"

#include <deque>

#include "base/parallel.h"
#include "ops/group_table.h"

namespace rp {
namespace {

// Combines the entries that have one key, and writes each group when it is complete.
class Reducer {
 public:
  Reducer(const Grouping& grouping, bool partial, Sink& out)
      : grouping_(grouping),
        partial_(partial),
        run_(out),
        records_(out),
        group_(allocate_bytes(grouping.group_size)) {
    grouping_.create(group_.get());
  }
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;
  ~Reducer() { grouping_.destroy(group_.get()); }

  void add(std::string_view key, std::string_view payload, const Position* place) {
    if (!open_ || key.size() < key_.size() || !same_bytes(key.data(), key_.data(), key_.size())) {
      start_group(key);
    }
    BinaryReader saved(payload);
    if (key.size() == key_.size()) {
      for (const auto& aggregator : grouping_.aggregators)
        aggregator->merge(group_.get(), saved, place);
      return;
    }
    if (key != value_key_.view()) {
      end_entry();
      value_key_.append(key);
    }
    value_count_ += saved.number();
  }

  void finish() {
    // Without a key there is one group, even of no records.
    if (!open_ && !partial_ && grouping_.key.empty()) start_group("");
    end_group();
    if (partial_) run_.finish();
    records_.flush();
  }

 private:
  void start_group(std::string_view key) {
    end_group();
    key_.clear();
    key_.append(key);
    open_ = true;
  }

  void end_group() {
    if (!open_) return;
    end_entry();
    if (!partial_) grouping_.append_result(key_.view(), group_.get(), records_.buffer());
    grouping_.destroy(group_.get());
    grouping_.create(group_.get());
  }

  // Ends the current listed value, or else the group's own entry.
  void end_entry() {
    if (partial_) {
      saved_.clear();
      value_key_.empty() ? grouping_.save(group_.get(), saved_) : put(saved_, value_count_);
      run_.add((value_key_.empty() ? key_ : value_key_).view(), saved_.view());
    } else if (!value_key_.empty()) {
      const std::string_view rest = value_key_.view().substr(key_.size());
      const size_t slot = grouping_.listed.at(static_cast<uint8_t>(rest[0]) - 1);
      for (const auto& aggregator : grouping_.aggregators) {
        if (aggregator->slot == slot) aggregator->see(group_.get(), rest.substr(1), value_count_);
      }
    }
    value_key_.clear();
    value_count_ = 0;
  }

  const Grouping& grouping_;
  bool partial_;
  RunWriter run_;
  Gatherer records_;
  Bytes group_;
  bool open_ = false;
  Buffer key_;
  Buffer value_key_;
  uint64_t value_count_ = 0;
  Buffer saved_;
};

Runs open_partial_results(const Pieces& pieces, const Grouping& grouping) {
  Runs runs;
  for (const Piece& piece : pieces) {
    const StoredFile file(piece);
    SourcePtr source = decompress(file.read(), compression_named(piece.path), file.name());
    Buffer first_line;
    source->fill(first_line, grouping.signature.size());
    if (first_line.view() != grouping.signature) {
      throw Error(file.name(), ": not written by --partial with these keys and aggregates");
    }
    runs.push_back(read_run(std::move(source), file.name()));
  }
  return runs;
}

// The runs read from `tables`.
Runs gather(Reader& reader, const Grouping& grouping, std::deque<GroupTable>& tables) {
  const Settings& settings = reader.settings();
  while (tables.size() < settings.threads) tables.emplace_back(grouping);
  Spill spill(settings.memory);
  const size_t threads = reader.scan([&](size_t thread, Sieve& sieve, Buffer& /*out*/) {
    GroupTable& table = tables[thread];
    table.add(sieve);
    if (table.memory() <= settings.memory / tables.size()) return;
    spill.add(*table.sorted());
    table.clear();
  });
  Runs runs(threads);
  run_threads(threads, [&](size_t i) { runs[i] = tables[i].sorted(); });
  for (RunPtr& run : spill.take()) runs.push_back(std::move(run));
  return runs;
}

}  // namespace

void collate(Reader& reader, const Options& options, Sink& out) {
  const Grouping grouping(options, reader.fields());
  const bool partial = options.has("partial");
  const bool merge = options.has("merge");
  std::deque<GroupTable> tables;
  Runs runs =
      merge ? open_partial_results(reader.pieces(), grouping) : gather(reader, grouping, tables);
  if (partial) out.write(grouping.signature);
  if (partial && runs.size() == 1) return RunWriter(out).finish(runs[0].get());

  Reducer reducer(grouping, partial, out);
  for (MergedRun all(std::move(runs)); all.next();) {
    const Position place{all.origin(), 0};
    reducer.add(all.key, all.payload, merge ? &place : nullptr);
  }
  reducer.finish();
}

}  // namespace rp
