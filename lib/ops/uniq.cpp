#include "ops/uniq.h"

#include "ops/backlog.h"
#include "ops/keyed_scan.h"
#include "record/key.h"

namespace rp {
namespace {

// First records are written as they come while their keys fit in memory. What comes after that,
// and is not known already, waits in a backlog. So do all records if the last are wanted.
class Deduplicator {
 public:
  Deduplicator(uint64_t memory, bool last, Sink& out)
      : last_(last),
        table_memory_(last ? 0 : memory / 8 * 7),
        backlog_(memory - table_memory_),
        out_(out) {}

  void add(const KeyBatch& keys, const Texts& records) {
    if (seen_.memory() >= table_memory_) return defer(keys, records);
    seen_.find_or_add(keys, 0, found_);
    std::span<const SortItem> added = seen_.added();
    Buffer& out = out_.buffer();
    for (size_t i = 0; !added.empty(); ++i) {
      if (found_[i] != added.front().entry) continue;
      out.append(records[i]);
      added = added.subspan(1);
    }
    out_.flush();
  }

  void finish() {
    note_repeats();
    bool repeat = false;
    backlog_.replay([&](std::string_view record, std::optional<std::string_view> note) {
      if (!std::exchange(repeat, note.has_value()) && !note) out_.buffer().append(record);
    });
    out_.flush();
  }

 private:
  void defer(const KeyBatch& keys, const Texts& records) {
    seen_.find(keys, found_);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (found_[i] == nullptr) backlog_.add(keys[i], records[i]);
    }
  }

  void note_repeats() {
    std::string key;
    std::string ticket;
    for (const RunPtr run = backlog_.tickets(); run->next(); ticket = run->payload) {
      if (run->key == key) {
        backlog_.note(last_ ? ticket : run->payload, "");
      } else {
        key = run->key;
      }
    }
  }

  bool last_;
  uint64_t table_memory_;
  KeyTable seen_;
  std::vector<KeyedEntry*> found_;
  Backlog backlog_;
  Gatherer out_;
};

}  // namespace

void uniq(Reader& reader, const Options& options, Sink& out) {
  options.required("key");
  const Key key = Key(options.all("key"), reader.fields()).for_grouping();
  const auto writer = reader.make_writer(out);
  Deduplicator records(reader.settings().memory, options.has("last"), *writer);
  scan_keyed(
      reader,
      [&](Sieve& sieve, uint32_t row, Buffer& to) {
        key.encode(sieve.values(row), sieve.arena(), to);
      },
      [&](Sieve& sieve, uint32_t row, Buffer& to) {
        reader.append_record(*writer, sieve, row, to);
      },
      [&](const KeyBatch& keys, const Texts& texts) { records.add(keys, texts); });
  records.finish();
  writer->finish();
}

}  // namespace rp
