#pragma once

#include "base/diagnostic.h"
#include "files/sheets/sheet_writer.h"

// The formats behind `open_sheet`.

namespace decant::files {

std::unique_ptr<SheetWriter> open_xls_sheet(const SheetChoice& choice);
std::unique_ptr<SheetWriter> open_xlsx_sheet(const SheetChoice& choice);

/// Where a choice leads among a workbook's sheets.
struct SheetPlan {
  SheetPlan(const SheetChoice& choice, const std::vector<std::string>& names);

  size_t index = 0;
  bool is_added = false;
  bool is_kept = false;
  std::optional<size_t> model;
};

std::optional<size_t> find_sheet(const std::vector<std::string>& names, std::string_view name);
/// The 16-bit check value that Excel keeps of a sheet's password.
uint16_t password_verifier(std::string_view password);

Error cannot_push_down();
Error overwrites_shared_formula(CellPlace place);

}  // namespace decant::files
