#include "base/diagnostic.h"

#include <cerrno>
#include <system_error>

#include "base/secrets.h"

namespace decant {

std::string Location::to_string() const { return line > 0 ? message("{}:{}", file, line) : file; }

std::string_view severity_name(Severity severity) {
  if (severity == Severity::Error) return "error";
  return severity == Severity::Warning ? "warning" : "note";
}

std::string Diagnostic::render() const {
  std::string text = decant::message("{}: {}", severity_name(severity), message);
  std::vector<std::string> place;
  if (!location.file.empty()) place.push_back(location.to_string());
  if (!field.empty()) place.push_back("field \"" + field + '"');
  if (!step.empty()) place.push_back("step \"" + step + '"');
  if (!place.empty()) text += "\n  --> " + join(place, ", ");
  for (const std::string& note : notes) text += "\n  note: " + note;
  if (!help.empty()) text += "\n  help: " + help;
  return without_secrets(text);
}

std::string Diagnostic::to_json() const {
  const auto text = [](const std::string& value) {
    return value.empty() ? "null" : json_string(without_secrets(value));
  };
  std::vector<std::string> note_texts;
  note_texts.reserve(notes.size());
  for (const std::string& note : notes) note_texts.push_back(text(note));
  return decant::message(
      R"({{"severity":"{}","code":{},"step":{},"message":{},"file":{},"line":{},"field":{},)"
      R"("help":{},"notes":[{}]}})",
      severity_name(severity), json_string(code), text(step), text(message), text(location.file),
      location.line, text(field), text(help), join(note_texts, ","));
}

Error::Error(std::string_view code, fmt::string_view pattern, fmt::format_args arguments, Formatted)
    : diagnostic_{.code = std::string(code), .message = format_arguments(pattern, arguments)} {}
Error::Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
Error::Error(const Error& other) = default;
Error& Error::operator=(const Error& other) = default;
Error::~Error() = default;

Error& Error::at(const Location& location) {
  if (diagnostic_.location.file.empty()) {
    const int64_t line = diagnostic_.location.line;
    diagnostic_.location = {location.file, line > 0 ? line : location.line};
  }
  return *this;
}

Error& Error::field(std::string_view name) {
  if (diagnostic_.field.empty()) diagnostic_.field = name;
  return *this;
}

Error& Error::step(std::string_view name) {
  if (diagnostic_.step.empty()) diagnostic_.step = name;
  return *this;
}

Error& Error::help(std::string_view advice) {
  if (diagnostic_.help.empty()) diagnostic_.help = advice;
  return *this;
}

Error& Error::note(std::string_view text) {
  diagnostic_.notes.emplace_back(text);
  return *this;
}

Error errno_error(std::string_view what, int number) {
  Error error("io", "{}: {}", what, std::generic_category().message(number));
  if (number == ENOSPC || number == EDQUOT) error.help("free some space there, and run again");
  return error;
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error("out_of_memory", "out of memory");
  } catch (const std::system_error& error) {
    return Error("io", "{}", error.what());
  } catch (const std::exception& error) {
    // Arrow reports it with an exception of its own.
    if (std::string_view(error.what()).starts_with("Out of memory")) {
      return Error("out_of_memory", "out of memory");
    }
    return Error("internal", "internal error: {}", error.what())
        .help("this is a bug in decant; please report it");
  }
}

}  // namespace decant
