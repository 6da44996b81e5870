#include "steps/files/output_name.h"

#include "files/file_system.h"
#include "options/switched_text.h"
#include "steps/files/text_options.h"
#include "values/calendar.h"

namespace decant {

std::string OutputName::stamp(const BindContext& context) const {
  std::string mask = time_format;
  if (mask.empty()) mask = message("{}{}", date ? "_yyyyMMdd" : "", time ? "_HHmmss" : "");
  std::string text;
  if (!mask.empty()) {
    const TextPrinter printer({.type = Type::Date, .format = {.mask = mask}},
                              context.conventions());
    text = printer.print(Value::of_integer(now().millis(), Type::Date));
  }
  return copy ? message("{}_{}", text, context.copy()) : text;
}

std::string OutputName::path(const BindContext& context, const std::string& stamp,
                             std::optional<int64_t> part) const {
  std::string stem = context.resolve(file);
  std::string ending = context.resolve(extension);
  if (!ending.empty()) ending.insert(0, ".");
  if (ending.empty() && !context.conventions().kettle) ending = take_extension(stem);
  return context.local_path(stem + stamp + (part ? message("_{}", *part) : "") + ending);
}

void OutputName::check(const Scope& scope) const {
  if (file.empty()) throw Error("missing_option", "no file is given").help("set \"file\"");
  files::check_writable_scheme(scope.path(file));
}

void declare_output_name(OutputName& name, Options& options, bool has_time_format) {
  options.text(name.extension, "extension")
      .xml("file/extention")
      .help("Ends the name, after a dot.");
  options.flag(name.date, "date_in_name").xml("file/add_date").help("Adds _yyyyMMdd.");
  options.flag(name.time, "time_in_name").xml("file/add_time").help("Adds _HHmmss.");
  options.passes_over("file/SpecifyFormat|file/date_time_format");
  if (has_time_format) {
    options
        .custom("time_format_in_name",
                switched_text(name.time_format, "file/SpecifyFormat", "file/date_time_format"))
        .xml("")
        .help("A date pattern to add in place of those two.");
  }
  options.flag(name.copy, "copy_in_name")
      .xml("file/split")
      .help("Adds the number of the step's copy, from _0.");
}

std::string take_extension(std::string& path) {
  const size_t dot = path.rfind('.');
  if (dot == std::string::npos || dot <= path.rfind('/') + 1) return {};
  std::string extension = path.substr(dot);
  path.resize(dot);
  return extension;
}

}  // namespace decant
