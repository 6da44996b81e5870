#pragma once

#include <unordered_map>

#include "sqoop/import/folder.h"

namespace decant::sqoop {

/// The rows of a folder that have NULL in the check column.
///
/// A first incremental import reads all such rows, as no last value says anything of them. Sqoop's
/// increments left them out of the folder, but a full import put them in.
class HeldNulls {
 public:
  /// `column` is the check column's place in the files. They are read when a row first needs them.
  HeldNulls(const Folder& folder, const PartFormat& format, size_t column, const Session& session)
      : folder_(folder), format_(format), column_(column), session_(session) {}

  /// The rows that the folder holds already, in rising order. Each of its rows is matched once.
  Rows match(const Column& check_values, const Batch& encoded);

 private:
  void read_folder();
  uint64_t hash_of(const Batch& encoded, size_t row) const;

  const Folder& folder_;
  const PartFormat& format_;
  size_t column_;
  const Session& session_;
  bool has_read_ = false;
  std::unordered_map<uint64_t, uint64_t> counts_;
};

}  // namespace decant::sqoop
