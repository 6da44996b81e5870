#include <algorithm>
#include <filesystem>

#include "files/compression.h"
#include "files/file_system.h"
#include "files/text/csv_reader.h"
#include "server/tasks/field_guess.h"
#include "server/tasks/work.h"

namespace decant::server {
namespace {

constexpr size_t kMostNames = 5000;
constexpr size_t kSampleBytes = size_t{16} << 10;
constexpr size_t kRecordsSampled = 10'000;

bool is_url(const std::string& path) { return path.find("://") != std::string::npos; }

bool may_store_passwords(const std::string& path) {
  const std::string lower = to_lower("/" + path);
  constexpr std::string_view kEndings[] = {
      ".ktr",       ".kjb", ".kdb", ".yaml", ".yml", "/kettle.properties", "/jdbc.properties",
      "/shared.xml"};
  return std::ranges::any_of(kEndings, [&](std::string_view end) { return lower.ends_with(end); });
}

/// The request's file as text; of a folder or a pattern, the first file in it.
files::TextSource open_text(const Work& work) {
  const Surrounded scope = work.scope();
  std::string path = scope.path(work.text("path"));
  const files::FileSystem& system = files::file_system_of(path);
  if (const auto info = system.info(path); info && info->is_folder) {
    std::vector<files::FileInfo> found = files::find_files(
        path, false,
        [](const std::string& name) { return !name.starts_with('.') && !name.starts_with('_'); });
    if (found.empty()) throw Error("no_file", "the folder {} holds no file", path);
    path = std::ranges::min(found, {}, &files::FileInfo::path).path;
  }
  if (may_store_passwords(path)) {
    throw Error("not_data", "{} is not shown, since it may hold passwords", path)
        .help("choose a file of rows");
  }
  const std::string charset = scope.resolve(work.text("charset"));
  return {files::open_compressed(path, files::compression_by_name(path)),
          files::Charset(charset.empty() ? work.project.charset : charset)};
}

/// The texts of each column, and in `names` those of the header.
std::vector<Column> read_columns(files::CsvReader& reader, bool has_header,
                                 std::vector<std::string>& names) {
  std::vector<ColumnBuilder> columns;
  for (size_t record = 0; record < kRecordsSampled; ++record) {
    const files::Cells cells = reader.take_record();
    if (cells.rows() == 0) break;
    for (size_t i = 0; record == 0 && i < cells.texts.size(); ++i) {
      const std::string_view name = has_header ? trim(cells.texts[i]) : "";
      names.push_back(name.empty() ? message("field_{}", i + 1) : std::string(name));
      columns.emplace_back(Type::String);
    }
    for (size_t i = 0; (record > 0 || !has_header) && i < columns.size(); ++i) {
      const bool is_null = i >= cells.texts.size() || cells.texts[i].empty();
      is_null ? columns[i].append_null() : columns[i].append_text(cells.texts[i]);
    }
  }
  std::vector<Column> finished;
  finished.reserve(columns.size());
  for (ColumnBuilder& column : columns) finished.push_back(column.finish());
  return finished;
}

}  // namespace

Json browse_task(const Work& work) {
  const Surrounded scope = work.scope();
  const auto absolute = [&](const std::string& given) {
    const std::string path = scope.path(given);
    return is_url(path) ? path : std::filesystem::absolute(path).lexically_normal().string();
  };
  std::string folder = absolute(work.text("path").empty() ? "." : work.text("path"));
  const files::FileSystem& system = files::file_system_of(folder);
  // An option's value may name a file, or one that is yet to be written.
  if (const auto info = system.info(folder); !info || !info->is_folder) {
    folder.resize(folder.rfind('/') + 1);
  }
  if (!folder.ends_with('/')) folder += '/';
  std::vector<files::FileInfo> names = system.list(folder);
  std::ranges::sort(names, {}, [](const files::FileInfo& file) {
    return std::pair(!file.is_folder, to_lower(file.name()));
  });
  const size_t total = names.size();
  names.resize(std::min(total, kMostNames));
  const auto file_json = [](const files::FileInfo& file) {
    return Json::object({{"name", file.name()},
                         {"isFolder", file.is_folder},
                         {"size", file.size},
                         {"modified", file.modified_millis}});
  };
  return Json::object(
      {{"folder", folder}, {"files", json_list(names, file_json)}, {"more", total - names.size()}});
}

Json sample_task(const Work& work) {
  files::TextSource source = open_text(work);
  Bytes bytes;
  const bool is_whole = source.append_to(bytes, kSampleBytes) < kSampleBytes;
  std::string_view text = bytes.view();
  if (!is_whole) text = text.substr(0, text.find_last_of("\r\n"));
  return text;
}

Json fields_task(const Work& work) {
  const Surrounded scope = work.scope();
  const std::string separator = scope.resolve(work.text("separator"));
  if (separator.empty()) throw Error("bad_option", "the separator is empty");
  files::TextSource source = open_text(work);
  files::CsvReader reader(source,
                          {.separator = separator, .quote = scope.resolve(work.text("quote"))},
                          parse_integer(work.text("skipLines")).value_or(0));
  std::vector<std::string> names;
  const std::vector<Column> columns = read_columns(reader, is_true(work.request, "header"), names);
  std::vector<Json> fields;
  for (size_t i = 0; i < columns.size(); ++i) {
    const FieldGuess guess = guess_field(columns[i], separator == ";", scope.conventions());
    fields.push_back(Json::object({{"name", names[i]},
                                   {"type", guess.type},
                                   {"format", guess.format},
                                   {"decimal", guess.decimal},
                                   {"grouping", guess.grouping},
                                   {"doubt", guess.doubt}}));
  }
  return fields;
}

}  // namespace decant::server
