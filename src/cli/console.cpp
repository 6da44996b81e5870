#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/plain_file.h"
#include "cli/command.h"
#include "cli/table.h"

namespace decant::cli {
namespace {

constexpr double kSecondsBetweenLoggedCounts = 30;

bool on_a_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

size_t screen_height() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 2 ? size.ws_row : 24;
}

void write_as_kettle(std::string_view lines) {
  write_log(lines.find(" - ERROR: ") < lines.find('\n') ? STDERR_FILENO : STDOUT_FILENO, lines);
}

uint64_t rows_in(const Counts& rows) { return rows.read + rows.input; }
uint64_t rows_out(const Counts& rows) { return std::max(rows.written, rows.output + rows.updated); }

std::string step_table(const std::string& name, const std::vector<Progress>& steps) {
  Table table({{name},
               {"Read", true},
               {"Written", true},
               {"Rejected", true},
               {"Rows/s", true},
               {"Time", true},
               {""}});
  for (const Progress& step : steps) {
    const uint64_t most = std::max(rows_in(step.counts), rows_out(step.counts));
    const auto rate =
        static_cast<uint64_t>(static_cast<double>(most) / std::max(step.seconds, 1e-3));
    table.add({step.name, with_commas(rows_in(step.counts)), with_commas(rows_out(step.counts)),
               with_commas(step.counts.rejected), with_commas(rate),
               message("{:.1f} s", step.seconds), std::string(status_name(step.status))},
              32);
  }
  return table.render();
}

std::string entry_table(const std::string& name, const std::vector<RunRecord::Part>& entries) {
  Table table({{name},
               {"Runs", true},
               {"Input", true},
               {"Output", true},
               {"Rejected", true},
               {"Time", true},
               {""}});
  for (const auto& [job, depth, runs, entry] : entries) {
    table.add(
        {std::string(2 * depth, ' ') + entry.name, with_commas(runs),
         with_commas(entry.counts.input), with_commas(entry.counts.output + entry.counts.updated),
         with_commas(entry.counts.rejected), message("{:.1f} s", entry.seconds),
         std::string(status_name(entry.status))},
        40);
  }
  return table.render();
}

}  // namespace

Console::Console(LogLevel level, Style style)
    : live_(style == Style::Decant && on_a_terminal() && level >= LogLevel::Minimal),
      log_(level, [this](std::string_view lines) { write_above_table(lines); }) {
  if (style == Style::Kettle) log_ = Log(level, write_as_kettle);
}

void Console::also_log_to(const std::string& path) { log_ = also_to_file(log_, path, true); }

void Console::write_above_table(std::string_view lines) {
  const std::scoped_lock lock(screen_mutex_);
  redraw(lines);
}

void Console::redraw(std::string_view lines_above) {
  std::string text = drawn_lines_ > 0 ? message("\x1b[{}F\x1b[J", drawn_lines_) : "";
  text += lines_above;
  drawn_lines_ = 0;
  for (const auto& [thread, table] : tables_) {
    const size_t height = screen_height();
    for (const std::string& line : split(table, "\n")) {
      if (line.empty() || drawn_lines_ + 2 > height) continue;
      // Without wrapping, so that each takes one line of the screen.
      text += "\x1b[?7l" + line + "\x1b[?7h\n";
      ++drawn_lines_;
    }
  }
  tell(text);
}

void Console::transformation(const std::string& name, int depth, Status status,
                             const std::vector<Progress>& steps) {
  RunRecord::transformation(name, depth, status, steps);
  if (!live_) {
    if (status == Status::Running) log_progress(name, steps);
    return;
  }
  const std::scoped_lock lock(screen_mutex_);
  if (status == Status::Running) {
    tables_[std::this_thread::get_id()] = step_table(name, steps);
  } else {
    tables_.erase(std::this_thread::get_id());
  }
  redraw("");
}

void Console::log_progress(const std::string& name, const std::vector<Progress>& steps) {
  {
    // Whoever holds it may be waiting for the log to be read.
    const std::unique_lock lock(screen_mutex_, std::try_to_lock);
    if (!lock || seconds() < last_logged_ + kSecondsBetweenLoggedCounts) return;
    last_logged_ = seconds();
  }
  std::vector<std::string> running;
  for (const Progress& step : steps) {
    if (step.status != Status::Running) continue;
    const uint64_t rows = std::max(rows_in(step.counts), rows_out(step.counts));
    running.push_back(message("{}: {}", step.name, counted(rows, "row")));
  }
  log_.about(name).basic("So far: " + join(running, "; "));
}

void Console::close(const std::string& name, Status status) {
  if (live_ && !entries().empty()) {
    write_above_table("\n" + entry_table(name, entries()) + "\n");
  } else if (live_ && !steps().empty()) {
    std::vector<Progress> totals;
    for (const Part& step : steps()) totals.push_back(step.progress);
    write_above_table("\n" + step_table(name, totals) + "\n");
  }
  const char* outcome = status == Status::Finished ? "Finished in"
                        : status == Status::Failed ? "Failed after"
                                                   : "Stopped after";
  log_.about(name).write(status == Status::Finished ? LogLevel::Minimal : LogLevel::Error,
                         message("{} {:.2f} s", outcome, seconds()));
}

}  // namespace decant::cli
