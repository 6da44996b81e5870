#pragma once

#include <map>
#include <thread>

#include "cli/interrupt.h"
#include "cli/run_record.h"

namespace decant::cli {

/// Shows a run on standard error. On a terminal, that is a live table of the running steps below
/// the log, and a closing table. Anywhere else it is plain lines.
class Console : public RunRecord {
 public:
  /// Kettle's tools log to standard output, and mark the lines on standard error with ERROR.
  enum class Style { Decant, Kettle };

  explicit Console(LogLevel level, Style style = Style::Decant);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const Log& log() const { return log_; }
  void also_log_to(const std::string& path);
  bool is_live() const { return live_; }

  void transformation(const std::string& name, int depth, Status status,
                      const std::vector<Progress>& steps) override;
  /// The closing table and the last line.
  void close(const std::string& name, Status status);

 private:
  void write_above_table(std::string_view lines);
  void redraw(std::string_view lines_above);
  void log_progress(const std::string& name, const std::vector<Progress>& steps);

  bool live_;
  Log log_;
  std::mutex screen_mutex_;
  /// By the thread that watches each running transformation.
  std::map<std::thread::id, std::string> tables_;
  size_t drawn_lines_ = 0;
  double last_logged_ = 0;
  InterruptNotice notice_{[this](std::string_view line) { write_above_table(line); }};
};

}  // namespace decant::cli
