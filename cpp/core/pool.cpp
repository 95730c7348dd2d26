#include "core/pool.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace ielm {
namespace {

// One call of parallel_for. It lives on its caller's stack.
class Task {
 public:
  Task(int64_t count, const std::function<void(int, int64_t)>& job) : job_(job), count_(count) {}

  void work(int thread) noexcept {
    for (int64_t item; (item = next_.fetch_add(1, std::memory_order_relaxed)) < count_;) {
      try {
        job_(thread, item);
      } catch (...) {
        next_.store(count_, std::memory_order_relaxed);
        const std::lock_guard<std::mutex> lock(failing_);
        if (error_ && failed_ < item) return;
        error_ = std::current_exception();
        failed_ = item;
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

  // These change under the pool's lock.
  int vacancies = 0;
  std::atomic<int> helpers{0};

 private:
  const std::function<void(int, int64_t)>& job_;
  const int64_t count_;
  alignas(64) std::atomic<int64_t> next_{0};
  std::mutex failing_;
  std::exception_ptr error_;
  int64_t failed_ = 0;
};

class Pool {
 public:
  // The caller works too, so a task ends even if no worker is free, or none could be started.
  void run(Task& task, int helpers) {
    post(task, helpers);
    task.work(0);
    std::unique_lock<std::mutex> lock(mutex_);
    open_.erase(std::remove(open_.begin(), open_.end(), &task), open_.end());
    wanted_ -= helpers;
    lock.unlock();
    // A helper's last item often ends sooner than a sleeping thread could be woken.
    for (int tries = 0; tries < 32 && task.helpers > 0; ++tries) std::this_thread::yield();
    if (task.helpers == 0) return;
    lock.lock();
    left_.wait(lock, [&] { return task.helpers == 0; });
  }

  void stop() {
    std::unique_lock<std::mutex> lock(mutex_);
    stopping_ = true;
    lock.unlock();
    posted_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

 private:
  void post(Task& task, int helpers) {
    std::unique_lock<std::mutex> lock(mutex_);
    task.vacancies = helpers;
    open_.push_back(&task);
    wanted_ += helpers;
    try {
      while (!stopping_ && workers_.size() < wanted_) workers_.emplace_back([this] { serve(); });
    } catch (const std::exception&) {  // fewer threads do the same work
    }
    lock.unlock();
    for (int woken = 0; woken < helpers; ++woken) posted_.notify_one();
  }

  void serve() {
    std::unique_lock<std::mutex> lock(mutex_);
    for (;;) {
      posted_.wait(lock, [&] { return stopping_ || !open_.empty(); });
      if (stopping_) return;
      Task& task = *open_.front();
      const int thread = task.vacancies--;
      if (task.vacancies == 0) open_.erase(open_.begin());
      ++task.helpers;
      lock.unlock();
      task.work(thread);
      lock.lock();
      if (--task.helpers == 0) left_.notify_all();  // the task may be gone from here on
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_, left_;
  std::vector<Task*> open_;  // those with vacancies, oldest first
  std::vector<std::thread> workers_;
  size_t wanted_ = 0;  // by all the running tasks
  bool stopping_ = false;
};

// A pool is never freed. A daemon thread may call it during exit, and a forked child's copy has no
// threads to join and may be locked.
std::atomic<Pool*> current{nullptr};

Pool& pool() {
  Pool* found = current;
  if (found) return *found;
  auto fresh = std::make_unique<Pool>();
  return current.compare_exchange_strong(found, fresh.get()) ? *fresh.release() : *found;
}

const struct Lifetime {
  Lifetime() {
#ifndef _WIN32
    pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
#endif
  }
  ~Lifetime() {
    if (Pool* found = current) found->stop();
  }
} kLifetime;

}  // namespace

void parallel_for(int64_t count, int threads, const std::function<void(int, int64_t)>& job) {
  const auto helpers = static_cast<int>(std::min<int64_t>(threads, count) - 1);
  Task task(count, job);
  if (helpers > 0) {
    pool().run(task, helpers);
  } else {
    task.work(0);
  }
  task.rethrow();
}

}  // namespace ielm
