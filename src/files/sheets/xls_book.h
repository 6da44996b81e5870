#pragma once

#include <unordered_map>

#include "files/sheets/biff.h"
#include "files/sheets/sheet_writer.h"

namespace decant::files {

/// The records of an xls file that is being changed. Those that it does not know stay as they are.
class XlsBook {
 public:
  static constexpr int kPlainStyle = 15;

  /// Without a source, a workbook that has no sheet yet.
  explicit XlsBook(const std::string& source);

  const std::vector<std::string>& names() const { return names_; }
  biff::Records& sheet(size_t index) { return sheets_[index]; }
  bool holds_cells(size_t index) { return entry(index).word(4) >> 8 == 0; }
  bool from_1904() const;
  /// Whether it has a formula or a defined name.
  bool has_references() const;

  void add_sheet(const std::string& name);
  void set_hidden(size_t index, bool is_hidden);
  void activate(size_t index);
  /// The number by which cells refer to a text.
  uint32_t add_string(const std::string& text);
  int with_format(int style, const std::string& code);
  int with_look(int style, const CellLook& look);

  /// `cells` are the records that follow the Dimensions record of one sheet.
  void save(size_t index, std::string_view cells, ByteSink& sink);

 private:
  biff::Record& entry(size_t index) { return nth(biff::kBoundSheet, index); }
  biff::Record& nth(uint16_t id, size_t index);
  /// The place of a record among those of its kind. A new one comes after them, or else after the
  /// last of the other kind.
  size_t add_global(const biff::Record& record, uint16_t otherwise_after);
  int add_style(biff::Record style);

  CompoundFile file_;
  biff::Records globals_;
  std::vector<std::string> names_;
  std::vector<biff::Records> sheets_;
  biff::Record strings_;
  uint32_t string_count_ = 0;
  uint32_t string_uses_ = 0;
  std::unordered_map<std::string, uint32_t> string_numbers_;
};

/// A worksheet without cells.
biff::Records empty_xls_sheet();

}  // namespace decant::files
