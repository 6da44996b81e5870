#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>

#include "files/scratch_file.h"
#include "files/sheets/xlsx_outline.h"

namespace decant::files {

/// An xlsx package that is being changed. Parts that are not edited keep their bytes.
class XlsxParts {
 public:
  /// Without a source, a workbook that has no sheet yet.
  explicit XlsxParts(const std::string& source);

  const XlsxOutline& outline() const { return outline_; }
  /// The root of a part, which is saved with the changes made to it.
  pugi::xml_node edit(const std::string& name);
  /// The same for a part that starts anew from this XML.
  pugi::xml_node replace(const std::string& name, std::string_view xml);
  std::string text(const std::string& name) const { return package_->whole(name); }
  bool has(const std::string& name) const;
  void remove(const std::string& name) { removed_.insert(name); }
  /// Whether a formula, a name or a chart may refer to a sheet.
  bool refers_to(const std::string& sheet) const;

  /// Lists a new last sheet, and returns its part.
  std::string add_sheet(const std::string& name);
  void set_hidden(size_t sheet, bool is_hidden);
  void activate(size_t sheet);
  int with_format(int style, const std::string& code);

  /// `rows` take the place of the comment that the edited sheet has in its sheetData.
  void save(const std::string& sheet_part, const ScratchFile& rows, ByteSink& sink);

 private:
  std::string add_part(const std::string& name, const std::string& kind);
  pugi::xml_node sheet_entry(size_t sheet);
  void recalculate();

  std::unique_ptr<Package> package_;
  XlsxOutline outline_;
  std::map<std::string, pugi::xml_document> edited_;
  std::set<std::string> removed_;
  bool unselects_others_ = false;
};

constexpr const char* kSheetNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

/// The first child of that name, with any prefix.
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
/// The same, made if need be: after the children whose names are `earlier`.
pugi::xml_node ensured_child(pugi::xml_node parent, const char* name,
                             std::initializer_list<std::string_view> earlier);
void set_attribute(pugi::xml_node element, const char* name, const std::string& value);
void print_xml(pugi::xml_node node, Bytes& out);

}  // namespace decant::files
