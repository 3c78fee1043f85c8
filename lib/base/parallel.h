// Running work on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace rp {

// The cores that this process may use, after its affinity mask and its cgroup's CPU quota.
size_t usable_cores();

// Calls work(0) … work(threads - 1) at once, and rethrows a failure when all have ended.
void run_threads(size_t threads, const std::function<void(size_t)>& work);

// Calls work(item) for each item below `count`, on up to `threads` threads. Stops at a failure.
void for_each_parallel(size_t count, size_t threads, const std::function<void(size_t)>& work);

}  // namespace rp
