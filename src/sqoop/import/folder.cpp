#include "sqoop/import/folder.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/cancellation.h"

namespace decant::sqoop {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecords = "_sqoop";

bool can_make(fs::path folder) {
  while (!fs::exists(folder)) folder = folder.parent_path();
  return ::access(folder.c_str(), W_OK) == 0;
}

/// A warehouse should hold nothing but tables, so their records go beside it where they can.
/// Whichever place has been used stays in use, however the folder is named.
fs::path records_of(const fs::path& folder, bool is_in_warehouse) {
  const fs::path warehouse = folder.parent_path();
  fs::path inner = warehouse / kRecords / folder.filename();
  const fs::path outer = warehouse.parent_path() / kRecords /
                         (warehouse.filename().native() + "%2F" + folder.filename().native());
  std::error_code unreadable;
  if (fs::exists(inner, unreadable)) return inner;
  return fs::exists(outer, unreadable) || (is_in_warehouse && can_make(outer)) ? outer : inner;
}

/// One more than the highest in a name such as "part-r-00007.gz".
int64_t next_number(const Folder& folder) {
  int64_t next = 0;
  for (const std::string& path : folder.data_files()) {
    const std::string name = fs::path(path).filename();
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

Folder::Folder(const std::string& path, bool is_in_warehouse) : path_(fs::weakly_canonical(path)) {
  if (path_ == "/" || fs::path(path_).filename() == kRecords)
    throw usage_error(message("{} cannot be a folder of part files", path_));
  records_ = records_of(path_, is_in_warehouse);
}

bool Folder::exists() const { return fs::exists(path_); }

std::vector<std::string> Folder::data_files() const {
  if (!exists()) return {};
  if (!fs::is_directory(path_))
    throw Error("not_a_folder", "{} is a file, and not a folder", path_);
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().filename().native().find_first_of("._") != 0) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::string> Folder::records_of_siblings(std::string_view name) const {
  std::multimap<fs::file_time_type, std::string, std::greater<>> by_age;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(fs::path(records_).parent_path(), missing)) {
    const fs::file_time_type written = fs::last_write_time(entry.path() / name, missing);
    if (!missing && entry.path() != records_) by_age.emplace(written, entry.path() / name);
  }
  std::vector<std::string> paths;
  std::ranges::copy(by_age | std::views::values, std::back_inserter(paths));
  return paths;
}

void Folder::hold(const Session& session) {
  if (lock_) return;
  std::error_code problem;
  fs::create_directories(records_, problem);
  if (problem) throw errno_error(message("cannot make the folder {}", records_), problem.value());
  lock_.emplace(record("lock"), session.stop, files::Lock::Kind::Exclusive, [&] {
    has_waited_ = true;
    session.info("tool.ImportTool", "Waiting for another run that writes " + path_);
  });
  files::Staging::recover(record("journal"), {fs::path(path_).parent_path(), records_});
}

void Folder::settle() const {
  if (lock_ || !fs::exists(record("journal"))) return;
  if (const auto lock = files::Lock::try_take(record("lock")))
    files::Staging::recover(record("journal"), {fs::path(path_).parent_path(), records_});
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
  if (appends_ && fs::exists(path)) throw Error("target_exists", "{} exists already", path);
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
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_.path())) {
    if (!entry.is_symlink() && entry.is_directory()) {
      old_folders_.push_back(entry.path());
    } else if (!files::is_staged_name(entry.path().filename().native()) &&
               !staging_.has_opened(entry.path())) {
      staging_.remove(entry.path());
    }
  }
  staging_.change_at_once(folder_.path());
}

void FolderChange::put_record(std::string_view name, std::string_view text) {
  put(folder_.record(name), text);
}

void FolderChange::remove_records(std::string_view extension) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.record(""))) {
    if (entry.path().extension() == extension) staging_.remove(entry.path());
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
  for (const std::string& folder : old_folders_ | std::views::reverse) ::rmdir(folder.c_str());
}

}  // namespace decant::sqoop
