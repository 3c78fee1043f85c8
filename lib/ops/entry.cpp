// A most-significant-digit radix sort on 8 bytes of the key at a time. It looks at an entry again
// only to break a tie.
#include "ops/entry.h"

#include <algorithm>
#include <bit>

namespace rp {
namespace {

constexpr size_t kFew = 24;

class RadixSort {
 public:
  explicit RadixSort(std::span<SortItem> items)
      : memory_(allocate_bytes(items.size_bytes())), tasks_{{items, 0}} {}

  void run() {
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (task.items.size() <= kFew) {
        insertion_sort(task);
        continue;
      }
      uint64_t differing = 0;
      for (const SortItem& item : task.items) differing |= item.word ^ task.items[0].word;
      if (differing == 0) {
        go_deeper(task);
      } else {
        distribute(task, differing);
      }
    }
  }

 private:
  struct Task {
    std::span<SortItem> items;  // Their keys agree before `depth`, and their words are from there.
    size_t depth;
  };

  void insertion_sort(const Task& task) {
    SortItem* const begin = task.items.data();
    SortItem* const end = begin + task.items.size();
    for (SortItem* next = begin; next != end; ++next) {
      const SortItem item = *next;
      SortItem* hole = next;
      for (; hole != begin && hole[-1].word > item.word; --hole) *hole = hole[-1];
      *hole = item;
    }
    for (SortItem* first = begin; first != end;) {
      SortItem* last = first + 1;
      while (last != end && last->word == first->word) ++last;
      if (last - first > 1) go_deeper({{first, last}, task.depth});
      first = last;
    }
  }

  void go_deeper(const Task& task) {
    const size_t depth = task.depth + 8;
    bool longer = false;
    for (size_t i = 0; i < task.items.size(); ++i) {
      if (i + 8 < task.items.size()) __builtin_prefetch(task.items[i + 8].entry);
      const std::string_view key = task.items[i].entry->key();
      task.items[i].word = key_word(key, depth);
      longer = longer || key.size() > depth;
    }
    if (longer) tasks_.push_back({task.items, depth});
  }

  void distribute(const Task& task, uint64_t differing) {
    const int bits = std::min(static_cast<int>(std::bit_width(task.items.size())), 12);
    const int shift = std::max(0, static_cast<int>(std::bit_width(differing)) - bits);
    const auto digit = [=](const SortItem& item) {
      return item.word >> shift & ((1U << bits) - 1);
    };
    places_.assign(size_t{1} << bits, 0);
    for (const SortItem& item : task.items) ++places_[digit(item)];
    size_t start = 0;
    for (size_t& place : places_) {
      if (place > 1) tasks_.push_back({task.items.subspan(start, place), task.depth});
      start += std::exchange(place, start);
    }
    auto* sorted = reinterpret_cast<SortItem*>(memory_.get());
    for (const SortItem& item : task.items) sorted[places_[digit(item)]++] = item;
    std::copy_n(sorted, task.items.size(), task.items.begin());
  }

  Bytes memory_;
  std::vector<Task> tasks_;
  std::vector<size_t> places_;
};

}  // namespace

void sort_items(std::span<SortItem> items) { RadixSort(items).run(); }

}  // namespace rp
