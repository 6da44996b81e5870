#pragma once

#include "copy/files/part_writer.h"
#include "files/table/raw_rows.h"

namespace decant::copy {

// Both first deliver a block without rows, unless the sheet is empty. Errors have no file.

/// A workbook that decant wrote, which has the first few of `names`.
void read_own_sheet(const std::string& path, const std::vector<std::string>& names,
                    const files::RawReceiver& deliver);
/// The sheet that the settings name, or the only one that holds anything.
void read_foreign_sheet(const std::string& path, const CsvSettings& settings,
                        const files::RawReceiver& deliver);

/// A copy writes a workbook anew. This throws where that would lose more than was asked for.
void check_may_rewrite_workbook(const std::string& path, bool is_own, Mode mode);
std::unique_ptr<PartWriter> sheet_part(files::ByteSink& sink, const TableShape& shape);

}  // namespace decant::copy
