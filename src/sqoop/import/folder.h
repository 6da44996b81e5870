#pragma once

#include <map>

#include "files/lock.h"
#include "sqoop/import/part_format.h"
#include "sqoop/tool.h"

namespace decant::sqoop {

/// A folder of part files. Its lock, journal and records are in a `_sqoop` folder beside it, or
/// beside its warehouse.
class Folder {
 public:
  /// The path is absolute. It changes nothing.
  explicit Folder(const std::string& path, bool is_in_warehouse = false);

  const std::string& path() const { return path_; }
  bool exists() const;
  /// In the order of their names. Those that start with "." or "_" are not data.
  std::vector<std::string> data_files() const;
  /// The path of one of its records.
  std::string record(std::string_view name) const { return records_ + "/" + std::string(name); }
  /// The records of that name that the folders beside this one have, the newest first.
  std::vector<std::string> records_of_siblings(std::string_view name) const;

  /// Keeps other runs out for as long as this lives, and settles what a killed one left.
  void hold(const Session& session);
  /// Only the latter, and only if no run is under way.
  void settle() const;
  /// Whether `hold` waited for another run.
  bool has_waited() const { return has_waited_; }

 private:
  std::string path_;
  std::string records_;
  std::optional<files::Lock> lock_;
  bool has_waited_ = false;
};

/// New part files for a folder that is held. They appear together with its changed records, or not
/// at all.
class FolderChange {
 public:
  /// `stem` is such as "part-m". Unless it appends, all that the folder holds goes.
  FolderChange(const Folder& folder, const PartFormat& format, std::string stem, bool appends);

  void write(size_t part, const Batch& encoded, const Rows& rows);
  /// Makes those of the first `count` files that got no rows. Without it only records change.
  void finish_files(size_t count);
  void put_record(std::string_view name, std::string_view text);
  void remove_records(std::string_view extension);
  void publish(const std::stop_token& stop);

  /// Of the part files.
  uint64_t bytes() const { return bytes_; }

 private:
  PartFile& file(size_t part);
  void remove_old_files(const std::string& folder);
  void put(const std::string& path, std::string_view text);

  const Folder& folder_;
  const PartFormat& format_;
  std::string stem_;
  bool appends_;
  int64_t first_number_ = 0;
  std::vector<std::string> old_folders_;
  uint64_t bytes_ = 0;
  files::Staging staging_;
  std::map<size_t, std::unique_ptr<PartFile>> files_;
};

}  // namespace decant::sqoop
