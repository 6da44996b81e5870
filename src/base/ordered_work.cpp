#include "base/ordered_work.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/environment.h"
#include "base/text.h"

namespace decant {

struct OrderedWork::Slot {
  Task task;
  Completion completion;
  std::exception_ptr failure;
  std::atomic<bool> claimed = false;
  std::atomic<bool> done = false;

  /// Runs the task unless another thread has begun it.
  void run() {
    if (claimed.exchange(true)) return;
    try {
      completion = task();
    } catch (...) {
      failure = std::current_exception();
    }
    task = nullptr;
    done = true;
    done.notify_one();
  }
};

namespace {

// More would add memory, and one reader or writer cannot feed them.
constexpr size_t kMostWorkers = 8;

size_t worker_count() { return std::min(core_count(), kMostWorkers); }

class Pool {
 public:
  Pool() {
    for (size_t i = 0; i < worker_count(); ++i) {
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  }

  void add(std::shared_ptr<OrderedWork::Slot> slot) {
    {
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(std::move(slot));
    }
    changed_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      auto slot = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      slot->run();
      slot.reset();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::shared_ptr<OrderedWork::Slot>> waiting_;
  std::deque<std::jthread> threads_;
};

Pool& pool() {
  static Pool shared;
  return shared;
}

}  // namespace

size_t core_count() {
  static const size_t count = [] {
    if (const auto chosen = parse_integer(environment_value("DECANT_CORES")); chosen > 0) {
      return static_cast<int>(std::min<int64_t>(*chosen, CPU_SETSIZE));
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }();
  return count;
}

OrderedWork::~OrderedWork() {
  for (const auto& slot : slots_) {
    if (slot->claimed.exchange(true)) slot->done.wait(false);
    slot->task = nullptr;
    slot->completion = nullptr;
  }
}

void OrderedWork::add(Task task) {
  while (!slots_.empty() && (slots_.size() > worker_count() || slots_.front()->done)) {
    complete_oldest();
  }
  slots_.push_back(std::make_shared<Slot>());
  slots_.back()->task = std::move(task);
  pool().add(slots_.back());
}

void OrderedWork::finish() {
  while (!slots_.empty()) complete_oldest();
}

void OrderedWork::complete_oldest() {
  const auto slot = std::move(slots_.front());
  slots_.pop_front();
  slot->run();
  slot->done.wait(false);
  if (slot->failure) std::rethrow_exception(std::exchange(slot->failure, nullptr));
  if (const Completion completion = std::move(slot->completion)) completion();
}

}  // namespace decant
