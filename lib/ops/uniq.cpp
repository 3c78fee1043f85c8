#include "ops/uniq.h"

#include "ops/backlog.h"
#include "ops/keyed_scan.h"
#include "record/key.h"

namespace rp {
namespace {

// The last record so far of each key, and its place in the input.
class LastRecords {
 public:
  void add(const KeyBatch& keys, const Texts& records) {
    table_.find_or_add(keys, sizeof(Kept), found_);
    for (size_t i = 0; i < records.size(); ++i) {
      Kept& kept = *reinterpret_cast<Kept*>(found_[i]->payload());
      if (records[i].size() > kept.room) {
        kept.room = std::max<size_t>(records[i].size(), kept.room + kept.room / 2);
        kept.text = texts_.allocate(kept.room);
      }
      kept.size = records[i].copy(kept.text, kept.room);
      kept.place = count_++;
    }
  }
  size_t memory() const { return table_.memory() + texts_.used(); }

  // Calls visit(key, record) in the order of the input. Nothing may be added afterwards.
  template <class Visit>
  void replay(const Visit& visit) {
    for (SortItem& item : table_.items()) item.word = load<Kept>(item.entry->payload()).place;
    sort_items(table_.items());
    for (const SortItem& item : table_.items()) {
      const auto kept = load<Kept>(item.entry->payload());
      visit(item.entry->key(), std::string_view(kept.text, kept.size));
    }
  }

 private:
  struct Kept {
    uint64_t place;
    char* text;
    uint32_t size;
    uint32_t room;
  };

  KeyTable table_;
  Arena texts_;
  std::vector<KeyedEntry*> found_;
  uint64_t count_ = 0;
};

// First records are written as they come while their keys fit in memory, and last records are held
// while they fit. What comes after that, and is not known to be a repeat, waits in a backlog.
class Deduplicator {
 public:
  Deduplicator(uint64_t memory, bool last, Sink& out)
      : last_(last),
        table_memory_(last ? memory / 4 : memory / 8 * 7),
        backlog_(memory - table_memory_),
        out_(out) {
    if (last) held_ = std::make_unique<LastRecords>();
  }

  void add(const KeyBatch& keys, const Texts& records) {
    if (held_) return hold(keys, records);
    if (last_ || seen_.memory() >= table_memory_) return defer(keys, records);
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
    if (held_) {
      held_->replay(
          [&](std::string_view /*key*/, std::string_view record) { out_.buffer().append(record); });
    }
    note_repeats();
    bool repeat = false;
    backlog_.replay([&](std::string_view record, std::optional<std::string_view> note) {
      if (!std::exchange(repeat, note.has_value()) && !note) out_.buffer().append(record);
    });
    out_.flush();
  }

 private:
  void hold(const KeyBatch& keys, const Texts& records) {
    held_->add(keys, records);
    if (held_->memory() < table_memory_) return;
    held_->replay(
        [&](std::string_view key, std::string_view record) { backlog_.add(key, record); });
    held_.reset();
  }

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
  std::unique_ptr<LastRecords> held_;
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
