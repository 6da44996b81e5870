#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace decant {

/// A place in a pipeline or a data file. Lines count from 1, and 0 means the whole file.
struct Location {
  std::string file;
  int64_t line = 0;

  std::string to_string() const;
};

enum class Severity { Error, Warning, Note };
std::string_view severity_name(Severity severity);

/// Something a user should know, with enough to act on it.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string code;  ///< Stable and in snake case, for scripts: "unknown_field".
  std::string message;
  Location location;
  std::string field;
  std::string step;  ///< A step or a job entry.
  std::string help;  ///< What to do about it.
  std::vector<std::string> notes;

  /// The lines that a person reads, without secrets or a final line end.
  std::string render() const;
  /// One JSON object, without secrets.
  std::string to_json() const;
};

/// The one way to fail: `throw Error("code", "what went wrong: {}", x).help("what to do")`.
///
/// Each setter keeps what is there already, so code further out adds only what was missing.
class Error : public std::exception {
 public:
  template <typename... Args>
  Error(std::string_view code, fmt::format_string<Args...> pattern, Args&&... arguments)
      : Error(code, pattern.str, fmt::make_format_args(arguments...), {}) {}
  explicit Error(Diagnostic diagnostic);
  Error(const Error& other);
  Error& operator=(const Error& other);
  ~Error() override;

  Error& at(const Location& location);
  Error& field(std::string_view name);
  Error& step(std::string_view name);
  Error& help(std::string_view advice);
  Error& note(std::string_view text);

  const Diagnostic& diagnostic() const { return diagnostic_; }
  const std::string& code() const { return diagnostic_.code; }
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }

 private:
  struct Formatted {};
  Error(std::string_view code, fmt::string_view pattern, fmt::format_args arguments, Formatted);

  Diagnostic diagnostic_;
};

/// `errno_error("cannot open x", errno)` ends in the reason that the system gave.
Error errno_error(std::string_view what, int number);

/// Whatever is being caught, as an Error. Call it inside a catch block.
Error current_error();

}  // namespace decant
