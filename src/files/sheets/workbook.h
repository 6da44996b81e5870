#pragma once

#include <functional>
#include <memory>

#include "files/sheets/cell.h"

namespace decant::files {

/// A spreadsheet file that is open for reading. Its errors do not name the file.
class Workbook {
 public:
  struct Sheet {
    std::string name;
    bool is_hidden = false;
  };
  /// May take the row's cells. False ends the reading.
  using RowVisitor = std::function<bool(SheetRow&)>;

  virtual ~Workbook() = default;

  const std::vector<Sheet>& sheets() const { return sheets_; }
  /// Spelled the same, or else in another letter case.
  std::optional<size_t> find(std::string_view name) const;
  std::vector<std::string> names() const;
  /// Visits from the top the rows that the file holds, some of which may have no cells.
  virtual void read(size_t sheet, const RowVisitor& visit) = 0;

 protected:
  std::vector<Sheet> sheets_;
};

enum class WorkbookFormat { Xls, Zipped };

/// Goes by the file's content. For anything else it throws, saying what the file is.
WorkbookFormat workbook_format_of(const std::string& path);

/// How the text of an xls file is read.
struct XlsText {
  /// For Excel 95, whose files are not in Unicode. By default, the one that the file names.
  std::string charset;
  /// Later versions keep a text in ISO-8859-1 where they can. JExcelApi reads it in this instead.
  std::string narrow_charset;
};

/// Opens an xls, xlsx or ods file, whatever its name.
std::unique_ptr<Workbook> open_workbook(const std::string& path, const XlsText& text = {});

/// Whether it is the name of the file that Excel or LibreOffice keeps beside an open workbook.
bool is_lock_file(std::string_view name);

}  // namespace decant::files
