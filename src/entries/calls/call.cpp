#include "entries/calls/call.h"

#include <filesystem>

#include "base/cancellation.h"
#include "base/plain_file.h"
#include "documents/kettle_settings.h"
#include "values/calendar.h"
#include "values/conversion.h"
#include "values/date_pattern.h"

namespace decant {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> places_to_look(const std::string& written, const Scope& scope) {
  std::vector<std::string> places = {scope.local_path(written)};
  if (!scope.document().kettle_behaviour) return places;
  const std::string path = replace_all(written, "\\", "/");
  fs::path folder = fs::absolute(scope.document().file).lexically_normal().parent_path();
  if (!path.starts_with('/')) {
    if (!places.front().starts_with('/')) places.push_back(folder / places.front());
    return places;
  }
  const std::string repository = repository_of(scope.document(), scope.project());
  if (!repository.empty()) places.push_back(repository + path);
  for (; folder != folder.parent_path(); folder = folder.parent_path()) {
    places.push_back(folder.string() + path);
  }
  return places;
}

/// The one file of the folder whose name is this but for letter case, as Windows would find it.
std::optional<std::string> in_other_case(const fs::path& path) {
  std::vector<std::string> found;
  std::error_code unreadable;
  for (const auto& file : fs::directory_iterator(fs::absolute(path).parent_path(), unreadable)) {
    if (equals_ignoring_case(file.path().filename().string(), path.filename().string()) &&
        file.is_regular_file(unreadable)) {
      found.push_back(file.path());
    }
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::optional<std::string> find_file(const std::string& written, const std::string& extension,
                                     const Scope& scope) {
  std::vector<std::string> paths;
  for (const std::string& place : places_to_look(written, scope)) {
    paths.insert(paths.end(), {place, place + extension});
  }
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (fs::is_regular_file(path, unreadable)) return path;
  }
  if (!scope.document().kettle_behaviour) return std::nullopt;
  for (const std::string& path : paths) {
    if (auto found = in_other_case(path)) return found;
  }
  return std::nullopt;
}

std::string text_of(const Batch& row, size_t index, const Scope& scope) {
  return TextPrinter(row.field(index), scope.conventions()).print(row.value(0, index));
}

std::vector<std::string> arguments_of(const CallOptions& call, const Batch* row,
                                      const EntryContext& context) {
  std::vector<std::string> arguments;
  if (!call.row_as_arguments) {
    for (const std::string& text : call.arguments.empty() ? context.arguments() : call.arguments) {
      arguments.push_back(context.resolve(text));
    }
  } else if (row != nullptr) {
    for (size_t i = 0; i < row->schema()->size(); ++i)
      arguments.push_back(text_of(*row, i, context));
  }
  return arguments;
}

Log log_of(const CallOptions& call, const Scope& scope, Result& result) {
  // In Kettle's files the name often lingers with the switch off.
  if (!call.own_log && (scope.conventions().kettle || call.log_file.empty())) return scope.log();
  if (call.log_file.empty()) throw Error("missing_option", "the log file has no name");
  std::string path = scope.path(call.log_file);
  const DateSettings local{.zone = Zone(scope.conventions().zone)};
  if (call.log_date) path += DatePattern("_yyyyMMdd", local).print(now());
  if (call.log_time) path += DatePattern("_HHmmss", local).print(now());
  if (!call.log_extension.empty()) path += "." + scope.resolve(call.log_extension);
  if (call.log_create_folder) fs::create_directories(fs::absolute(path).parent_path());
  result.add_files({{.path = path, .kind = ResultFile::Kind::Log, .added = now()}});
  return also_to_file(scope.log(), path, call.log_append).at_level(call.log_level);
}

}  // namespace

Call locate(const CallOptions& call, const Callee& callee, const Scope& scope) {
  const std::string written = scope.resolve(call.file);
  if (written.empty()) return {call.file.raw, false};
  const std::string extension(callee.extension);
  try {
    if (const auto path = find_file(written, extension, scope)) return {*path, true};
  } catch (const Error& error) {
    if (error.code() != "windows_path") throw;
  }
  const bool has_extension =
      syntax_of(written) == Syntax::Yaml || to_lower(written).ends_with(extension);
  return {has_extension ? written : written + extension, false};
}

AnyDocument open_callee(const CallOptions& call, const Callee& callee, const Scope& scope) {
  if (call.file.empty()) throw Error("missing_option", "no {} is chosen", callee.noun);
  const Call found = locate(call, callee, scope);
  if (!found.found) {
    const bool has_variable = found.path.find("${") != std::string::npos;
    throw Error("missing_file", "there is no {} {}", callee.noun, scope.local_path(found.path))
        .help(has_variable ? "set that variable with -p NAME=VALUE" : "")
        .help(
            "correct the path, map it with --map-path, or name the \"repository\" in decant.yaml");
  }
  AnyDocument document = open_document(found.path, scope.project());
  if (std::holds_alternative<graph::Job>(document) != (callee.noun == kJobCallee.noun)) {
    throw Error("wrong_kind", "{} is not a {}", found.path, callee.noun);
  }
  return document;
}

std::string parameter_value(const CallOptions::Parameter& parameter, const Batch* row,
                            const Scope& scope) {
  if (trim(parameter.field).empty()) return scope.resolve(parameter.value);
  if (row != nullptr) return text_of(*row, row->schema()->index(parameter.field), scope);
  if (scope.conventions().kettle) return {};
  throw Error("bad_option", "parameter {} comes from a field, which needs `for_each_row: true`",
              parameter.name);
}

void run_children(const CallOptions& call, EntryContext& context, Result& result,
                  const std::function<Result(Child&, const Batch* row)>& run) {
  const Log log = log_of(call, context, result);
  const auto run_once = [&](const Batch* row) {
    throw_if_stopped(context.stop());
    Child child{.arguments = arguments_of(call, row, context), .previous = result, .log = log};
    const Result outcome = run(child, row);
    result.errors = outcome.success ? 0 : std::max<int64_t>(outcome.errors, 1);
    result.counts = outcome.counts;
    result.add_files(outcome.files);
    if (outcome.rows_were_set || !outcome.rows.empty()) result.rows = outcome.rows;
  };
  if (!call.for_each_row) run_once(nullptr);
  for (const Batch& batch : call.for_each_row ? result.rows : std::vector<Batch>()) {
    for (size_t index = 0; index < batch.rows() && result.errors == 0; ++index) {
      const Batch row = batch.slice(index, 1);
      result.rows = call.row_as_arguments ? std::vector<Batch>() : std::vector{row};
      run_once(&row);
    }
  }
  result.success = result.errors == 0;
}

}  // namespace decant
