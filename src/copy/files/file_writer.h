#pragma once

#include "copy/files/stored_table.h"

namespace decant::copy {

/// What a load will make of a table.
struct WritePlan {
  FilePlace place;
  /// Examined, unless the load replaces it.
  StoredTable old;
  FileFormat format = FileFormat::Unset;
  CsvSettings csv;
  /// Of the files to write. It holds the old rows and the new.
  TableShape shape;
};

/// `hold` is the place's lock, under which the plan was made.
std::unique_ptr<TableWriter> file_writer(files::Lock hold, WritePlan plan, const Load& load,
                                         const EndpointSettings& settings, std::stop_token stop);

}  // namespace decant::copy
