#include "ops/join.h"

#include <atomic>

#include "base/report.h"
#include "base/utf8.h"
#include "format/formats.h"
#include "ops/keyed_scan.h"
#include "ops/open_object.h"

namespace rp {
namespace {

// A record that is ready to be joined.
struct Prepared {
  std::string_view taken;   // Counted strings: its names that the lookup may have too.
  std::string_view object;  // As open_object() writes it.

  // Both parts end to end, as Joiner::prepare() writes them.
  static Prepared of(std::string_view text) {
    BinaryReader in(text);
    const std::string_view names = in.text();
    return {names, in.rest()};
  }

  bool has(std::string_view name) const {
    for (BinaryReader in(taken); !in.done();) {
      if (in.text() == name) return true;
    }
    return false;
  }

  void write_with(std::string_view row, Buffer& out) const {
    out.append(object);
    complete(row, out);
  }
  // For when `out` ends with the object already.
  void complete(std::string_view row, Buffer& out) const {
    for (BinaryReader in(row); !in.done();) {
      const std::string_view name = in.text();
      const std::string_view member = in.text();
      if (!has(name)) add_member(out, member);
    }
    out.append("}\n");
  }
};

// The rows of one key, however many they are.
class RowGroup {
 public:
  void clear() {
    rows_.clear();
    older_ = Spool(0);
    sizes_.clear();
  }
  void add(std::string_view row) {
    if (rows_.size() > 64 * kKiB) {
      older_.write(rows_.view());
      sizes_.push_back(rows_.size());
      rows_.clear();
    }
    put(rows_, row);
  }
  // Leaves notes that hold the rows as counted strings.
  void note(Backlog& backlog, std::string_view ticket) const {
    uint64_t begin = 0;
    for (const size_t size : sizes_) {
      Buffer rows;
      older_.read(begin, begin + size)->fill(rows, size);
      backlog.note(ticket, rows.view());
      begin += size;
    }
    if (!rows_.empty()) backlog.note(ticket, rows_.view());
  }

 private:
  Buffer rows_;
  Spool older_{0};
  std::vector<size_t> sizes_;
};

class Joiner {
 public:
  Joiner(Reader& reader, Lookup& lookup, const Options& options, Sink& out)
      : reader_(reader),
        lookup_(lookup),
        key_(options, JoinKey::kInput, reader.fields()),
        writes_matched_(!options.has("anti")),
        writes_unmatched_(options.has("left") || options.has("anti")),
        out_(out) {
    for (const auto& name : lookup.names().value_or(Strings())) {
      slots_.push_back(reader.fields().add(name, Need::kOptional));
    }
  }

  void run() {
    if (!lookup_.in_memory()) {
      merge();
    } else if (lookup_.has_few_rows_for_each_key()) {
      reader_.scan([&](size_t /*thread*/, Sieve& sieve, Buffer& out) { join_block(sieve, out); },
                   &out_);
    } else {
      join_in_turn();
    }
    Ledger& ledger = reader_.ledger();
    const uint64_t matched = ledger.tally().counts.kept - unmatched_;
    ledger.count_as_filtered((writes_matched_ ? 0 : matched) +
                             (writes_unmatched_ ? 0 : unmatched_.load()));
    ledger.count_as_unmatched(unmatched_);
    if (const auto name = key_.clash_with(lookup_.key())) {
      report("warning: '", printable(*name), "' is a number on one side of the join and text on ",
             "the other, and 7 does not match \"7\"; --as-text compares keys as text");
    }
  }

 private:
  using Row = Lookup::Row;

  std::string_view taken_names(Sieve& sieve, uint32_t row, Buffer& names) const {
    names.clear();
    for (const size_t slot : slots_) {
      if (sieve.values(row)[slot].kind != Kind::kMissing) put(names, reader_.fields()[slot].name);
    }
    if (!lookup_.names()) {
      for (const Member& member : sieve.members(row)) {
        if (member.value.kind != Kind::kMissing) put(names, member.name);
      }
    }
    return names.view();
  }

  // On every core, straight into the output.
  void join_block(Sieve& sieve, Buffer& out) {
    thread_local KeyBatch keys;
    thread_local std::vector<const Row*> rows;
    thread_local Buffer names;
    keys.clear();
    keys.bytes.room(0);
    for (const uint32_t row : sieve.kept()) {
      key_.encode(sieve.values(row), sieve.arena(), keys.bytes);
      keys.end_key();
    }
    lookup_.find(keys, rows);
    unmatched_ += std::ranges::count(rows, nullptr);
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint32_t row = sieve.kept()[i];
      if (rows[i] == nullptr) key_.note_numbers(sieve.values(row));
      const Prepared record{taken_names(sieve, row, names)};
      for_each_output(rows[i], [&](std::string_view match) {
        open_object(sieve, row, out);
        record.complete(match, out);
      });
    }
  }

  template <class Write>
  void for_each_output(const Row* match, const Write& write) const {
    if (match == nullptr && writes_unmatched_) write("");
    for (; match != nullptr && writes_matched_; match = match->next) write(match->text());
  }

  template <class Take>
  void prepare(const Take& take) {
    scan_keyed(
        reader_,
        [&](Sieve& sieve, uint32_t row, Buffer& out) {
          key_.note_numbers(sieve.values(row));
          key_.encode(sieve.values(row), sieve.arena(), out);
        },
        [&](Sieve& sieve, uint32_t row, Buffer& out) {
          thread_local Buffer names;
          put(out, taken_names(sieve, row, names));
          open_object(sieve, row, out);
        },
        take);
  }

  // Writes as it goes, because one block can have any number of matches.
  void join_in_turn() {
    Gatherer out(out_);
    std::vector<const Row*> rows;
    prepare([&](const KeyBatch& keys, const Texts& records) {
      lookup_.find(keys, rows);
      unmatched_ += std::ranges::count(rows, nullptr);
      for (size_t i = 0; i < rows.size(); ++i) {
        const Prepared record = Prepared::of(records[i]);
        for_each_output(rows[i],
                        [&](std::string_view match) { record.write_with(match, out.buffer()); });
      }
      out.flush();
    });
  }

  void merge() {
    Backlog backlog(reader_.settings().memory / 2);
    prepare([&](const KeyBatch& keys, const Texts& records) {
      for (size_t i = 0; i < keys.size(); ++i) backlog.add(keys[i], records[i]);
    });
    note_matches(backlog);
    Gatherer out(out_);
    bool matched = false;
    backlog.replay([&](std::string_view text, std::optional<std::string_view> rows) {
      const Prepared record = Prepared::of(text);
      if (!std::exchange(matched, rows.has_value()) && !rows) {
        ++unmatched_;
        if (writes_unmatched_) record.write_with("", out.buffer());
      }
      for (BinaryReader in(rows.value_or("")); !in.done();) {
        record.write_with(in.text(), out.buffer());
      }
    });
    out.flush();
  }

  void note_matches(Backlog& backlog) {
    const RunPtr rows = lookup_.sorted();
    bool more = rows->next();
    std::string key;
    RowGroup group;
    bool found = false;
    for (const RunPtr tickets = backlog.tickets(); tickets->next();) {
      if (tickets->key != key) {
        key = tickets->key;
        group.clear();
        while (more && rows->key < key) more = rows->next();
        found = more && rows->key == key;
        for (; writes_matched_ && more && rows->key == key; more = rows->next()) {
          group.add(rows->payload);
        }
      }
      if (found && !writes_matched_) backlog.note(tickets->payload, "");
      group.note(backlog, tickets->payload);
    }
  }

  Reader& reader_;
  Lookup& lookup_;
  JoinKey key_;
  bool writes_matched_;
  bool writes_unmatched_;
  Sink& out_;
  std::vector<size_t> slots_;  // Of the lookup's names.
  std::atomic<uint64_t> unmatched_ = 0;
};

}  // namespace

void check_join(const Options& options) {
  options.required("with");
  if (options.has("left") && options.has("anti"))
    throw UsageError("give --left or --anti, not both");
  if (const auto format = options.find("with-format")) format_named(*format);
  FieldSet fields;
  for (const auto side : {JoinKey::kInput, JoinKey::kLookup}) JoinKey(options, side, fields);
}

void join(Reader& reader, Lookup& lookup, const Options& options, Sink& out) {
  Joiner(reader, lookup, options, out).run();
}

}  // namespace rp
