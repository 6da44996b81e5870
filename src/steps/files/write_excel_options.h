#pragma once

#include "steps/files/workbook_output.h"

namespace decant {

struct WriteExcelOptions {
  enum class IfExists { Replace, Keep };
  enum class OldRows { Overwrite, PushDown };
  enum class IfFull { Fail, NewSheet };

  struct Field {
    std::string name;
    std::string title;
    std::string format;
    bool formula = false;
    std::string style_cell;
    std::string title_style_cell;
  };

  WorkbookOutputOptions output;
  std::vector<Field> fields;
  IfExists if_file_exists = IfExists::Replace;
  IfExists if_sheet_exists = IfExists::Replace;
  IfFull if_sheet_is_full = IfFull::Fail;
  Text start_cell = "A1";
  OldRows old_rows = OldRows::Overwrite;
  int offset = 0;
  int empty_rows = 0;
  bool omit_header = false;
  bool keep_styles = false;
  Text template_sheet;
  bool hide_template_sheet = false;
  bool activate = false;
};

void declare_write_excel(WriteExcelOptions& excel, Options& options);

}  // namespace decant
