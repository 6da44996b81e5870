#include "sqoop/import/folder.h"

#include <algorithm>
#include <ranges>

#include "base/cancellation.h"
#include "files/paths.h"
#include "files/volume.h"

namespace decant::sqoop {
namespace {

using files::child_of;
using files::name_of;
using files::parent_of;
using files::volume_of;

constexpr std::string_view kRecords = "_sqoop";

bool can_make(std::string folder) {
  const files::Volume& volume = volume_of(folder);
  while (!volume.info(folder) && folder != parent_of(folder)) folder = parent_of(folder);
  return volume.is_writable(folder);
}

/// A warehouse should hold nothing but tables, so their records go beside it where they can.
/// Whichever place has been used stays in use, however the folder is named.
std::string records_of(const std::string& folder, bool is_in_warehouse) {
  const files::Volume& volume = volume_of(folder);
  const std::string warehouse = parent_of(folder);
  std::string inner = child_of(warehouse, message("{}/{}", kRecords, name_of(folder)));
  const std::string own_name = warehouse == parent_of(warehouse) ? "" : name_of(warehouse);
  const std::string outer =
      child_of(parent_of(warehouse), message("{}/{}%2F{}", kRecords, own_name, name_of(folder)));
  if (volume.exists(inner)) return inner;
  return volume.exists(outer) || (is_in_warehouse && can_make(outer)) ? outer : inner;
}

/// One more than the highest in a name such as "part-r-00007.gz".
int64_t next_number(const Folder& folder) {
  int64_t next = 0;
  for (const std::string& path : folder.data_files()) {
    const std::string name = name_of(path);
    const size_t mark = std::min(name.rfind("-m-"), name.rfind("-r-"));
    if (mark == std::string::npos && !name.starts_with("part-")) continue;
    const std::string rest = name.substr(mark != std::string::npos ? mark + 3 : 5);
    const auto number = parse_integer(rest.substr(0, rest.find_first_not_of("0123456789")));
    if (number && *number < INT32_MAX) next = std::max(next, *number + 1);
  }
  return next;
}

class CountingSink final : public files::ByteSink {
 public:
  CountingSink(std::unique_ptr<files::ByteSink> sink, uint64_t& total)
      : sink_(std::move(sink)), total_(total) {}

  void write(std::string_view bytes) override {
    total_ += bytes.size();
    sink_->write(bytes);
  }
  void close() override { sink_->close(); }

 private:
  std::unique_ptr<files::ByteSink> sink_;
  uint64_t& total_;
};

}  // namespace

Folder::Folder(const std::string& path, bool is_in_warehouse)
    : path_(volume_of(path).real_path(path)) {
  if (path_ == parent_of(path_) || name_of(path_) == kRecords)
    throw usage_error(message("{} cannot be a folder of part files", path_));
  records_ = records_of(path_, is_in_warehouse);
}

bool Folder::exists() const { return volume_of(path_).info(path_).has_value(); }

std::vector<std::string> Folder::data_files() const {
  const auto found = volume_of(path_).info(path_);
  if (!found) return {};
  if (!found->is_folder && found->is_readable)
    throw Error("not_a_folder", "{} is a file, and not a folder", path_);
  std::vector<std::string> paths;
  for (const files::FileInfo& entry : volume_of(path_).entries(path_)) {
    if (entry.name().find_first_of("._") != 0) paths.push_back(entry.path);
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> Folder::records_of_siblings(std::string_view name) const {
  const files::Volume& volume = volume_of(records_);
  if (!volume.exists(parent_of(records_))) return {};
  std::multimap<int64_t, std::string, std::greater<>> by_age;
  for (const files::FileInfo& entry : volume.entries(parent_of(records_))) {
    const std::string path = child_of(entry.path, name);
    if (entry.path == records_ || !volume.exists(path)) continue;
    if (const auto file = volume.info(path)) by_age.emplace(file->modified_millis, path);
  }
  std::vector<std::string> paths;
  std::ranges::copy(by_age | std::views::values, std::back_inserter(paths));
  return paths;
}

void Folder::hold(const Session& session) {
  if (lock_) return;
  volume_of(records_).make_folder(records_);
  lock_.emplace(record("lock"), session.stop, files::Lock::Kind::Exclusive, [&] {
    has_waited_ = true;
    session.info("tool.ImportTool", "Waiting for another run that writes " + path_);
  });
  files::Staging::recover(record("journal"), {parent_of(path_), records_});
}

void Folder::settle() const {
  if (lock_ || !volume_of(records_).exists(record("journal"))) return;
  if (const auto lock = files::Lock::try_take(record("lock")))
    files::Staging::recover(record("journal"), {parent_of(path_), records_});
}

FolderChange::FolderChange(const Folder& folder, const PartFormat& format, std::string stem,
                           bool appends)
    : folder_(folder), format_(format), stem_(std::move(stem)), appends_(appends) {
  const int64_t next = next_number(folder);
  if (appends) first_number_ = next;
  staging_.keep_journal(folder.record("journal"));
}

PartFile& FolderChange::file(size_t part) {
  std::unique_ptr<PartFile>& file = files_[part];
  if (file) return *file;
  const std::string path =
      message("{}/{}-{:05}{}", folder_.path(), stem_, first_number_ + part, format_.extension());
  if (appends_ && volume_of(path).exists(path))
    throw Error("target_exists", "{} exists already", path);
  file = format_.create(std::make_unique<CountingSink>(
      staging_.open(path, files::Staging::Mode::Replace, true), bytes_));
  return *file;
}

void FolderChange::write(size_t part, const Batch& encoded, const Rows& rows) {
  if (!rows.empty()) file(part).write(encoded, rows);
}

void FolderChange::finish_files(size_t count) {
  for (size_t part = 0; part < count; ++part) file(part);
  for (const auto& [part, file] : files_) file->close();
  if (appends_) return;
  put(folder_.path() + "/_SUCCESS", "");
  remove_old_files(folder_.path());
  staging_.change_at_once(folder_.path());
}

void FolderChange::remove_old_files(const std::string& folder) {
  for (const files::FileInfo& entry : volume_of(folder).entries(folder)) {
    if (entry.is_folder) {
      old_folders_.push_back(entry.path);
      remove_old_files(entry.path);
    } else if (!staging_.has_opened(entry.path)) {
      staging_.remove(entry.path);
    }
  }
}

void FolderChange::put_record(std::string_view name, std::string_view text) {
  put(folder_.record(name), text);
}

void FolderChange::remove_records(std::string_view extension) {
  const std::string records = folder_.record("");
  for (const files::FileInfo& entry : volume_of(records).entries(records)) {
    if (entry.path.ends_with(extension)) staging_.remove(entry.path);
  }
}

void FolderChange::put(const std::string& path, std::string_view text) {
  const auto sink = staging_.open(path, files::Staging::Mode::Replace, true);
  sink->write(text);
  sink->close();
}

void FolderChange::publish(const std::stop_token& stop) {
  staging_.prepare();
  throw_if_stopped(stop);
  staging_.publish();
  for (const std::string& folder : old_folders_ | std::views::reverse)
    volume_of(folder).drop_folder(folder);
}

}  // namespace decant::sqoop
