// The process's worker threads. They start on first use, sleep between jobs, and are joined at
// exit. A forked child starts its own.
#pragma once

#include <cstdint>
#include <functional>

namespace ielm {

// Calls job(thread, item) for each item in [0, count), on the caller and on up to `threads` - 1
// workers. `thread` is below `threads`, and calls that overlap have different ones, so it can pick
// a scratch buffer. Each thread gets its items in rising order.
//
// Returns once no worker holds the job. After an exception no further item starts, and the
// exception of the lowest item is thrown here. Any number of threads may call this at once, and so
// may a job.
void parallel_for(int64_t count, int threads, const std::function<void(int, int64_t)>& job);

}  // namespace ielm
