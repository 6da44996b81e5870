#pragma once

#include "base/diagnostic.h"
#include "files/sheets/workbook.h"

// The formats behind `open_workbook`.

namespace decant::files {

class Package;

std::unique_ptr<Workbook> open_xls(const std::string& path, const XlsText& text);
std::unique_ptr<Workbook> open_xlsx(std::unique_ptr<Package> package);
std::unique_ptr<Workbook> open_ods(std::unique_ptr<Package> package);

Error encrypted_workbook();
Error damaged_workbook(std::string_view reason);

}  // namespace decant::files
