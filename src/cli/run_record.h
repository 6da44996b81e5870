#pragma once

#include <chrono>
#include <mutex>

#include "engine/run.h"
#include "values/calendar.h"

namespace decant::cli {

/// Keeps what happened in a run, for its report and its closing table. Repeated runs of one
/// transformation or entry are added up, so it does not grow with a loop.
class RunRecord : public Observer {
 public:
  struct Part {
    std::string document;  ///< The transformation or job that holds it.
    int depth = 0;
    uint64_t runs = 0;
    Progress progress;
  };

  void transformation(const std::string& name, int depth, Status status,
                      const std::vector<Progress>& steps) override;
  void entry(const std::string& job, int depth, const Progress& entry) override;
  void failure(const Diagnostic& diagnostic) override;

  /// Read these once the run has ended.
  const std::vector<Part>& steps() const { return steps_; }
  const std::vector<Part>& entries() const { return entries_; }
  const std::vector<Diagnostic>& errors() const { return errors_; }
  double seconds() const;
  std::string to_json(const std::string& file, Status status) const;
  /// Further lines for that JSON object, each with its comma.
  void add_to_report(const std::string& members) { more_members_ += members; }

 private:
  std::mutex mutex_;
  std::vector<Part> steps_;
  std::vector<Part> entries_;
  std::vector<Diagnostic> errors_;
  std::string more_members_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Timestamp started_ = now();
};

}  // namespace decant::cli
