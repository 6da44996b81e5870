#include "copy/files/file_place.h"

#include "base/cancellation.h"
#include "files/paths.h"
#include "files/sheets/workbook.h"
#include "files/volume.h"

namespace decant::copy {
namespace {

using files::Lock;

constexpr std::string_view kRecords = "_decant";

constexpr std::array<std::pair<std::string_view, FileFormat>, 13> kExtensions = {{
    {".parquet", FileFormat::Parquet},
    {".csv", FileFormat::Csv},
    {".jsonl", FileFormat::JsonLines},
    {".tsv", FileFormat::Csv},
    {".ndjson", FileFormat::JsonLines},
    {".csv.gz", FileFormat::Csv},
    {".tsv.gz", FileFormat::Csv},
    {".jsonl.gz", FileFormat::JsonLines},
    {".ndjson.gz", FileFormat::JsonLines},
    {".xlsx", FileFormat::Xlsx},
    {".xlsm", FileFormat::Xlsx},
    {".xls", FileFormat::Xlsx},
    {".ods", FileFormat::Xlsx},
}};

std::pair<std::string_view, FileFormat> extension_in(std::string_view path) {
  const std::string name = to_lower(path);
  for (const auto& extension : kExtensions) {
    if (name.ends_with(extension.first)) return extension;
  }
  return {};
}

/// The character that a text starts with the code of, or 0.
char escaped_at(std::string_view text) {
  for (const char byte : {'%', '/', '.', '_'}) {
    if (text.starts_with('%') && text.starts_with(message("%{:02X}", byte))) return byte;
  }
  return 0;
}

bool exists(const std::string& path) { return files::volume_of(path).exists(path); }

}  // namespace

FileFormat format_by_name(std::string_view path) { return extension_in(path).second; }

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, path.size() - extension_in(path).first.size()));
}

std::string_view extension_of(FileFormat format) {
  for (const auto& [extension, its_format] : kExtensions) {
    if (its_format == format) return extension.substr(1);
  }
  return {};
}

bool is_single_file(const std::string& path) {
  if (format_by_name(path) == FileFormat::Unset) return false;
  const auto found = files::file_system_of(path).info(path);
  return !found || !found->is_folder;
}

bool is_data_name(std::string_view name) {
  return !name.starts_with('.') && !name.starts_with('_') && !files::is_lock_file(name);
}

std::string table_of_folder(std::string_view name) {
  std::string table;
  while (!name.empty()) {
    const char escaped = escaped_at(name);
    table += escaped != 0 ? escaped : name.front();
    name.remove_prefix(escaped != 0 ? 3 : 1);
  }
  return table;
}

FilePlace::FilePlace(const std::string& folder, std::string name, bool is_file)
    : folder_(folder),
      name_(std::move(name)),
      data_(files::child_of(folder, name_)),
      is_file_(is_file) {}

FilePlace FilePlace::in_folder(const std::string& folder, const std::string& table) {
  if (table.empty() || table.find('\0') != std::string::npos) {
    throw Error("bad_table_name", "{} cannot name a folder", quoted_value(table));
  }
  std::string name;
  for (std::string_view rest = table; !rest.empty(); rest.remove_prefix(1)) {
    const bool escapes =
        rest.front() == '/' || escaped_at(rest) != 0 || (name.empty() && !is_data_name(rest));
    name += escapes ? message("%{:02X}", rest.front()) : std::string(1, rest.front());
  }
  return {folder, name, false};
}

FilePlace FilePlace::of_file(const std::string& path) {
  const bool is_bare = path.find('/') == std::string::npos;
  return {is_bare ? "" : files::parent_of(path), files::name_of(path), true};
}

std::string FilePlace::record(std::string_view kind) const {
  return files::child_of(folder_, message("{}/{}.{}", kRecords, name_, kind));
}

void FilePlace::recover() const {
  const std::string records = files::parent_of(record("journal"));
  const std::string data = files::volume_of(data_).real_path(data_);
  files::Staging::recover(record("journal"),
                          {records, files::parent_of(records), files::parent_of(data)});
}

Lock FilePlace::gate(const std::stop_token& stop) const { return {record("gate"), stop}; }

std::optional<Lock> FilePlace::steady(const std::stop_token& stop) const {
  const std::string path = record("gate");
  if (!exists(path) && !exists(record("journal"))) return std::nullopt;
  const files::Volume& volume = files::volume_of(path);
  const bool may_write =
      volume.is_writable(files::parent_of(path)) && (!exists(path) || volume.is_writable(path));
  const auto kind = may_write ? Lock::Kind::Exclusive : Lock::Kind::Shared;
  Lock lock(path, stop, kind);
  if (!exists(record("journal"))) return lock;
  // A writer that is alive has published nothing yet, since it would hold the gate for that.
  if (const auto no_writer = Lock::try_take(record("lock"), kind)) {
    if (!may_write) {
      throw Error("unfinished_run", "a run that wrote {} was killed, and left it unsettled", data_)
          .help("read or write the table once as a user who may change the folder");
    }
    recover();
  }
  return lock;
}

Lock FilePlace::hold(const std::stop_token& stop, const Log& log) const {
  const std::string records = files::parent_of(record("lock"));
  const files::Volume& volume = files::volume_of(records);
  if (!volume.exists(records)) {
    volume.make_folder(records);
    const std::string folder = volume.real_path(files::parent_of(records));
    volume.sync_folder(folder);
    volume.sync_folder(files::parent_of(folder));
  }
  for (bool first = true;; first = false) {
    {
      // Under the gate, so that nobody finds the lock held and a dead run's journal still there.
      const Lock passing = gate(stop);
      if (auto lock = Lock::try_take(record("lock"))) {
        recover();
        return std::move(*lock);
      }
    }
    if (first) log.basic(message("waiting for another run that writes {}", data_));
    sleep_unless_stopped(volume.lock_pause(), stop);
  }
}

}  // namespace decant::copy
