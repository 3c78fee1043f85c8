// For work that must see the records one after another: they are still parsed on every core.
#pragma once

#include "ops/key_table.h"
#include "scan/reader.h"

namespace rp {

using Texts = std::vector<std::string_view>;

// On any thread, `key(sieve, row, out)` and `record(sieve, row, out)` append a row's key and its
// text. `take(keys, texts)` then gets those of each block, in the order of the input.
template <class SpellKey, class SpellRecord, class Take>
void scan_keyed(Reader& reader, const SpellKey& key, const SpellRecord& record, const Take& take) {
  using Size = uint64_t;
  class Receiver final : public Sink {
   public:
    explicit Receiver(const Take& taker) : take_(taker) {}
    void write(std::string_view block) override {
      const auto next = [&] {
        const std::string_view text = block.substr(sizeof(Size), load<Size>(block.data()));
        block.remove_prefix(sizeof(Size) + text.size());
        return text;
      };
      keys_.clear();
      texts_.clear();
      while (!block.empty()) {
        keys_.bytes.append(next());
        keys_.end_key();
        texts_.push_back(next());
      }
      take_(keys_, texts_);
    }

   private:
    const Take& take_;
    KeyBatch keys_;
    Texts texts_;
  } receiver(take);

  reader.scan(
      [&](size_t /*thread*/, Sieve& sieve, Buffer& out) {
        const auto send = [&](const auto& spell, uint32_t row) {
          out.grow_to(out.room(sizeof(Size)) + sizeof(Size));
          const size_t start = out.size();
          spell(sieve, row, out);
          store<Size>(out.data() + start - sizeof(Size), out.size() - start);
        };
        for (const uint32_t row : sieve.kept()) {
          send(key, row);
          send(record, row);
        }
      },
      &receiver);
}

}  // namespace rp
