// Records as named cells, and columns in the order in which their names first appear.
#pragma once

#include <map>

#include "io/spool.h"
#include "scan/reader.h"

namespace rp {

class Columns {
 public:
  // The number of the column, which is added if it is new. `guess` is tried first.
  size_t named(std::string_view name, size_t guess = 0) {
    if (guess < names_.size() && names_[guess] == name) return guess;
    if (const auto found = index_.find(name); found != index_.end()) return found->second;
    names_.emplace_back(name);
    return index_[names_.back()] = names_.size() - 1;
  }
  const Strings& names() const { return names_; }

 private:
  Strings names_;
  std::map<std::string, size_t, std::less<>> index_;
};

// The fields that are shown: those asked for, or else all.
class Selection {
 public:
  Selection(Reader& reader, const Strings& fields) {
    for (const auto& field : fields) {
      const size_t slot = reader.fields().add(field, Need::kRequired);
      if (columns_.named(reader.fields()[slot].name) == slots_.size()) slots_.push_back(slot);
    }
  }

  bool fixed() const { return !slots_.empty(); }
  // Those that are known before anything is read.
  const Columns& columns() const { return columns_; }

  // Calls visit(column, value) for each field that the row has, and adds its column to `columns`,
  // which began as a copy of columns().
  template <class Visit>
  void for_each_cell(Sieve& sieve, uint32_t row, Columns& columns, const Visit& visit) const {
    for (size_t i = 0; i < slots_.size(); ++i) visit(i, sieve.values(row)[slots_[i]]);
    if (fixed()) return;
    const auto& members = sieve.members(row);
    size_t next = 0;
    for (const auto& [name, value] : members) {
      if (value.kind == Kind::kMissing) continue;
      next = columns.named(name, next);
      visit(next++, value);
    }
    if (members.empty() && !trim(sieve.text(row)).starts_with('{'))
      visit(columns.named("value"), Value::string(sieve.text(row)));
  }

 private:
  std::vector<size_t> slots_;
  Columns columns_;
};

// The columns of a whole input are known only at its end, so each block has its own. This keeps the
// blocks until then.
class BlockStore final : public Sink {
 public:
  explicit BlockStore(const Selection& selection) : columns_(selection.columns()) {}

  // To the rows of a block, adds what write() needs to know about them.
  static void label(Buffer& rows, const Columns& own);
  void write(std::string_view labelled) override;

  const Strings& columns() const { return columns_.names(); }
  // Calls `visit` with each block's rows, and for each of its columns the number among all.
  using Places = std::vector<size_t>;
  void for_each(const std::function<void(std::string_view rows, const Places&)>& visit) const;

 private:
  Columns columns_;
  Spool spool_{16 * kMiB};
  std::vector<std::pair<uint64_t, Places>> blocks_;  // With their sizes.
};

}  // namespace rp
