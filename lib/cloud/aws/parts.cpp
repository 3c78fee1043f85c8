#include "cloud/aws/parts.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"

namespace rp::cloud {

std::vector<Range> cut_into_parts(uint64_t size, uint64_t part_size) {
  constexpr uint64_t kMostParts = 10'000;
  part_size = std::max(part_size, (size / kMostParts / kSegmentSize + 1) * kSegmentSize);
  std::vector<Range> parts;
  for (uint64_t offset = 0; offset < size || parts.empty(); offset += part_size) {
    parts.push_back({offset, std::min(part_size, size - offset)});
  }
  return parts;
}

void move_in_parts(const std::vector<uint64_t>& sizes, const TransferSettings& settings,
                   const std::function<std::unique_ptr<Moving>(size_t, size_t)>& start) {
  struct Task {
    size_t file;
    size_t index;
    Range range;
  };
  struct State {
    std::mutex starting;
    std::unique_ptr<Moving> moving;
    std::atomic<size_t> parts_left;
  };
  std::vector<Task> tasks;
  std::vector<State> states(sizes.size());
  for (size_t file = 0; file < sizes.size(); ++file) {
    for (const Range& range : cut_into_parts(sizes[file], settings.part_size)) {
      tasks.push_back({file, states[file].parts_left++, range});
    }
  }
  // Writers of one file wait for each other in the kernel, so threads take different files first.
  std::ranges::stable_sort(tasks, {}, [&](const Task& task) {
    return std::pair(task.file / settings.threads, task.index);
  });
  for_each_parallel(tasks.size(), settings.threads, [&](size_t number) {
    const Task& task = tasks[number];
    State& state = states[task.file];
    {
      const std::lock_guard lock(state.starting);
      if (!state.moving) state.moving = start(task.file, state.parts_left);
    }
    state.moving->move(task.index, task.range);
    settings.progress(task.range.length);
    if (--state.parts_left > 0) return;
    state.moving->finish();
    state.moving.reset();
  });
}

}  // namespace rp::cloud
