#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace decant {

/// Kettle's levels, from the quietest.
enum class LogLevel { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

/// Takes Kettle's names in any letter case.
std::optional<LogLevel> parse_log_level(std::string_view name);

/// Writes lines of the form "2026/01/31 02:00:00 - subject - text", without secrets.
/// Copies are cheap, and any thread may write.
class Log {
 public:
  /// Gets whole lines with their line ends, one call at a time.
  using Sink = std::function<void(std::string_view lines)>;

  /// Writes nowhere.
  Log() = default;
  Log(LogLevel level, Sink sink);

  Log about(std::string subject) const;
  Log at_level(LogLevel level) const;
  /// Writes to one more place as well.
  Log also_to(Sink sink) const;

  LogLevel level() const { return level_; }
  bool shows(LogLevel level) const { return level != LogLevel::Nothing && level <= level_; }

  void write(LogLevel level, std::string_view text) const;
  void basic(std::string_view text) const { write(LogLevel::Basic, text); }
  void detailed(std::string_view text) const { write(LogLevel::Detailed, text); }
  void warn(std::string_view text) const;
  void report(const Diagnostic& diagnostic) const;

 private:
  LogLevel level_ = LogLevel::Nothing;
  std::string subject_ = "decant";
  std::shared_ptr<const Sink> sink_;
};

}  // namespace decant
