#pragma once

#include <deque>
#include <functional>
#include <memory>

namespace decant {

/// Spreads work over the cores and hands the results back in order.
///
/// A task runs on a shared pool, must never wait for another thread, and returns what is left to
/// do with its result. Those completions run on the thread that owns this object, in the order of
/// the tasks, and so do the tasks' exceptions. A few tasks for each core are in flight at most.
class OrderedWork {
 public:
  using Completion = std::function<void()>;
  using Task = std::function<Completion()>;

  OrderedWork() = default;
  OrderedWork(const OrderedWork&) = delete;
  OrderedWork& operator=(const OrderedWork&) = delete;
  /// Waits for running tasks and drops their completions. Declare it after all that they use.
  ~OrderedWork();

  /// May first wait for earlier tasks and complete them.
  void add(Task task);
  /// Completes every task added so far.
  void finish();

  struct Slot;

 private:
  void complete_oldest();

  std::deque<std::shared_ptr<Slot>> slots_;
};

/// The cores that this process may use.
size_t core_count();

}  // namespace decant
