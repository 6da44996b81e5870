#pragma once

#include "base/log.h"
#include "copy/spec.h"
#include "files/table/raw_rows.h"
#include "files/table/text_codec.h"

namespace decant::copy {

/// The settings with a separator of `\t` or `tab` made a tab. Throws for what cannot work.
CsvSettings checked(CsvSettings settings);

/// How a column's values are spelled in a file that decant writes with these settings.
files::TextForm written_form(files::StoredType type, const CsvSettings& settings);

/// Whether its name says so.
bool is_tab_separated(std::string_view path);
/// The separator that the settings give, or else the one that fits the first rows. Throws where
/// several do.
std::string separator_of(const std::string& path, const CsvSettings& settings);

// Both first deliver a block without rows, unless the file is empty. Errors have no file.

/// A file that decant wrote. Without a header it has the first few of `names`.
void read_own_csv(const std::string& path, const CsvSettings& settings,
                  const std::vector<std::string>& names, const files::RawReceiver& deliver);
/// A file as people save it: rows and last columns that are wholly empty are no data.
void read_foreign_csv(const std::string& path, const CsvSettings& settings, const Log& log,
                      const files::RawReceiver& deliver);

}  // namespace decant::copy
