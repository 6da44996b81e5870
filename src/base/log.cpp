#include "base/log.h"

#include <array>
#include <ctime>
#include <mutex>

#include "base/secrets.h"

namespace decant {
namespace {

std::mutex writing;

std::string local_time() {
  const time_t now = time(nullptr);
  tm parts{};
  localtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), strftime(text.data(), text.size(), "%Y/%m/%d %H:%M:%S", &parts)};
}

}  // namespace

std::optional<LogLevel> parse_log_level(std::string_view name) {
  constexpr std::array kNames = {"Nothing",  "Error", "Minimal", "Basic",
                                 "Detailed", "Debug", "Rowlevel"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (equals_ignoring_case(name, kNames[i])) return static_cast<LogLevel>(i);
  }
  return std::nullopt;
}

Log::Log(LogLevel level, Sink sink)
    : level_(level), sink_(std::make_shared<const Sink>(std::move(sink))) {}

Log Log::about(std::string subject) const {
  Log log = *this;
  log.subject_ = std::move(subject);
  return log;
}

Log Log::at_level(LogLevel level) const {
  Log log = *this;
  log.level_ = level;
  return log;
}

Log Log::also_to(Sink sink) const {
  const auto both = [first = sink_, second = std::move(sink)](std::string_view lines) {
    if (first) (*first)(lines);
    second(lines);
  };
  return Log(level_, both).about(subject_);
}

void Log::write(LogLevel level, std::string_view text) const {
  if (!shows(level) || !sink_) return;
  const std::string lines =
      message("{} - {} - {}\n", local_time(), without_secrets(subject_), without_secrets(text));
  const std::scoped_lock lock(writing);
  (*sink_)(lines);
}

void Log::warn(std::string_view text) const {
  write(LogLevel::Minimal, message("warning: {}", text));
}

void Log::report(const Diagnostic& diagnostic) const {
  if (diagnostic.severity != Severity::Error) return write(LogLevel::Minimal, diagnostic.render());
  // In capitals, which is what scripts look for in Kettle's logs.
  write(LogLevel::Error, diagnostic.render().replace(0, 5, "ERROR"));
}

}  // namespace decant
