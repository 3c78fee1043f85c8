#include <doctest/doctest.h>

#include "dice.h"
#include "ops/run.h"

namespace rp {
namespace {

// Many share a long start, and many are equal.
Strings random_keys(Dice& dice, size_t count) {
  using namespace std::string_view_literals;
  Strings keys;
  while (keys.size() < count) {
    keys.push_back(std::string(7 * dice.below(4), 'p') + dice.text("\0a\xff"sv, dice.below(12)) +
                   '.');
  }
  return keys;
}

std::vector<SortItem> sorted_items(const Strings& keys, Arena& arena) {
  std::vector<SortItem> items;
  for (const std::string& key : keys) {
    KeyedEntry* entry = KeyedEntry::make(arena, key, 0);
    items.push_back({key_word(entry->key(), 0), entry});
  }
  sort_items(items);
  return items;
}

Strings keys_of(Run&& run) {
  Strings keys;
  while (run.next()) keys.emplace_back(run.key);
  return keys;
}

TEST_CASE("the radix sort agrees with std::sort") {
  Dice dice;
  Arena arena;
  for (const size_t count : {0, 1, 2, 30, 300, 5000, 100000}) {
    Strings keys = random_keys(dice, count);
    const std::vector<SortItem> items = sorted_items(keys, arena);
    std::sort(keys.begin(), keys.end());
    CHECK(keys_of(ItemRun(items)) == keys);
  }
}

TEST_CASE("spilled runs merge in order, in several passes if they are many") {
  Dice dice;
  Arena arena;
  for (const size_t count : {0, 1, 2, 7, 100}) {
    Spill spill(1);
    Strings all;
    for (size_t i = 0; i < count; ++i) {
      const Strings keys = random_keys(dice, dice.below(4) * dice.below(200));
      all.insert(all.end(), keys.begin(), keys.end());
      const std::vector<SortItem> items = sorted_items(keys, arena);
      ItemRun run(items);
      spill.add(run);
    }
    std::sort(all.begin(), all.end());
    CHECK(keys_of(MergedRun(spill.take())) == all);
  }
}

TEST_CASE("equal keys come in the order of their runs") {
  Arena arena;
  const Strings keys = {"a", std::string(16, '\xff'), std::string(40, '\xff')};
  const std::vector<SortItem> items = sorted_items(keys, arena);
  Runs runs(5);
  for (RunPtr& run : runs) run = std::make_unique<ItemRun>(items);
  std::string origins;
  for (MergedRun merged(std::move(runs)); merged.next();) origins += cat(merged.origin());
  CHECK(origins == "012340123401234");
}

}  // namespace
}  // namespace rp
