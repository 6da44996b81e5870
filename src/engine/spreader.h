#pragma once

#include <functional>
#include <stop_token>

#include "base/log.h"
#include "sdk/portions.h"
#include "values/batch.h"

namespace decant {

struct RunState;

/// Has other machines do a part of a command's work. Any thread may use it.
class Spreader {
 public:
  virtual ~Spreader() = default;

  /// Before any step starts: puts proxies in the place of the steps that will run elsewhere.
  virtual void spread(RunState& run) = 0;

  // For copies.

  virtual Portions portions(const Log& log, const std::stop_token& stop) = 0;
  /// Whether tasks can read and write there.
  virtual bool reaches(const std::string& path) const = 0;
  /// Runs `copy::run_part` on each part, and returns the receipt of one attempt at each. The rows
  /// that those gave go to `receive`, in order.
  virtual std::vector<std::string> copy_parts(const std::string& table,
                                              const std::vector<std::string>& parts,
                                              const std::function<void(const Batch&)>& receive,
                                              const Log& log, const std::stop_token& stop) = 0;

  /// Spark's id for this command. It is empty until there was work for a task.
  virtual std::string application() const = 0;
};

}  // namespace decant
