// A most-significant-digit radix sort on 8 bytes of the key at a time. It looks at an entry again
// only to break a tie.
#include "ops/entry.h"

#include <algorithm>
#include <bit>

namespace rp {
namespace {

constexpr size_t kFew = 24;

constexpr size_t kTiesAtOnce = 32;

// Where two padded keys first differ or one ends, but not before `from`.
size_t shared_end(std::string_view a, std::string_view b, size_t from) {
  const size_t size = std::max(from, std::min(a.size(), b.size()));
  for (size_t at = from; at < size; at += 8) {
    const uint64_t differing = load<uint64_t>(a.data() + at) ^ load<uint64_t>(b.data() + at);
    if (differing != 0) return std::min(size, at + std::countr_zero(differing) / 8);
  }
  return size;
}

class RadixSort {
 public:
  explicit RadixSort(std::span<SortItem> items)
      : memory_(allocate_bytes(items.size_bytes())), tasks_{{items, 0}} {}

  void run() {
    while (!tasks_.empty() || !ties_.empty()) {
      if (tasks_.empty() || ties_.size() >= kTiesAtOnce) {
        break_ties();
        continue;
      }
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
      if (last - first > 1) ties_.push_back({{first, last}, task.depth});
      first = last;
    }
  }

  // Their entries are scattered, so all are asked for before any is read.
  void break_ties() {
    for (const Task& tie : ties_) {
      for (const SortItem& item : tie.items) __builtin_prefetch(item.entry);
    }
    for (const Task& tie : ties_) {
      for (const SortItem& item : tie.items) prefetch_key(item, tie.depth + 8);
    }
    for (const Task& tie : ties_) go_deeper(tie);
    ties_.clear();
  }

  static void prefetch_key(const SortItem& item, size_t depth) {
    __builtin_prefetch(item.entry->key().data() + depth);
    __builtin_prefetch(item.entry->key().data() + depth + 7);
  }

  // Takes the next word in which the keys may differ. What a few of them share is likely shared by
  // all, so that is checked in the same pass.
  void go_deeper(const Task& task) {
    const std::span<SortItem> items = task.items;
    const size_t known = task.depth + 8;
    const std::string_view model = items[0].entry->key();
    size_t depth = model.size();
    for (size_t i = 1; i < items.size(); i += 1 + items.size() / 16)
      depth = shared_end(model.substr(0, depth), items[i].entry->key(), known);
    while (true) {
      size_t shared = depth;
      bool longer = false;
      for (size_t i = 0; i < items.size(); ++i) {
        if (i + 32 < items.size()) __builtin_prefetch(items[i + 32].entry);
        if (i + 16 < items.size()) prefetch_key(items[i + 16], depth);
        const std::string_view key = items[i].entry->key();
        shared = shared_end(model.substr(0, shared), key, known);
        items[i].word = key_word(key, depth);
        longer = longer || key.size() > depth;
      }
      if (std::exchange(depth, shared) != shared) continue;
      if (longer) tasks_.push_back({items, depth});
      return;
    }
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
  std::vector<Task> ties_;  // Few items each, with equal words.
  std::vector<size_t> places_;
};

}  // namespace

void sort_items(std::span<SortItem> items) { RadixSort(items).run(); }

}  // namespace rp
