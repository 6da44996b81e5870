#include "files/sheets/xlsx_parts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "files/sheets/readers.h"
#include "files/zip_writer.h"
#include "values/calendar.h"

namespace decant::files {
namespace {

constexpr const char* kTypes = "[Content_Types].xml";
constexpr std::string_view kDeclaration =
    R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)"
    "\n";
constexpr std::string_view kPackageSchemas = "http://schemas.openxmlformats.org/package/2006";
constexpr const char* kRelations =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
constexpr std::string_view kSheetTypes =
    "application/vnd.openxmlformats-officedocument.spreadsheetml";
constexpr size_t kPieceBytes = size_t{256} << 10;
constexpr int kQuickDeflate = 3;
constexpr int kFirstOwnFormat = 164;

constexpr std::string_view kPlainStyles =
    R"(<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>)"
    R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
    R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
    R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
    R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
    R"(<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>)"
    R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)";

class LeftOpen final : public ByteSink {
 public:
  explicit LeftOpen(ByteSink& sink) : sink_(sink) {}
  void write(std::string_view bytes) override { sink_.write(bytes); }
  void close() override {}

 private:
  ByteSink& sink_;
};

std::vector<pugi::xml_node> elements_in(pugi::xml_node parent) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node child : parent) {
    if (child.type() == pugi::node_element) elements.push_back(child);
  }
  return elements;
}

void remove_where_ends(pugi::xml_node parent, const char* attribute, std::string_view ending) {
  for (const pugi::xml_node child : elements_in(parent)) {
    if (std::string_view(child.attribute(attribute).value()).ends_with(ending))
      parent.remove_child(child);
  }
}

std::string xml_of(pugi::xml_node node) {
  Bytes out;
  print_xml(node, out);
  return std::string(out.view());
}

}  // namespace

XlsxParts::XlsxParts(const std::string& source) {
  if (!source.empty()) {
    package_ = std::make_unique<Package>(source);
    outline_ = XlsxOutline(*package_);
  } else {
    outline_.workbook = "xl/workbook.xml";
    replace(
        kTypes,
        message(
            R"(<Types xmlns="{}/content-types"><Default Extension="rels" )"
            R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
            R"(<Default Extension="xml" ContentType="application/xml"/>)"
            R"(<Override PartName="/xl/workbook.xml" ContentType="{}.sheet.main+xml"/></Types>)",
            kPackageSchemas, kSheetTypes));
    replace("_rels/.rels",
            message(R"(<Relationships xmlns="{}/relationships"><Relationship Id="rId1" )"
                    R"(Type="{}/officeDocument" Target="xl/workbook.xml"/></Relationships>)",
                    kPackageSchemas, kRelations));
    replace(outline_.workbook,
            message(R"(<workbook xmlns="{}"><sheets/></workbook>)", kSheetNamespace));
    replace(relations_part(outline_.workbook),
            message(R"(<Relationships xmlns="{}/relationships"/>)", kPackageSchemas));
  }
  if (!outline_.styles.empty()) return;
  outline_.styles = "xl/styles.xml";
  replace(outline_.styles,
          message(R"(<styleSheet xmlns="{}">{}</styleSheet>)", kSheetNamespace, kPlainStyles));
  add_part(outline_.styles, "styles");
}

bool XlsxParts::has(const std::string& name) const {
  return edited_.contains(name) || (package_ && package_->has(name));
}

pugi::xml_node XlsxParts::edit(const std::string& name) {
  const auto known = edited_.find(name);
  return known != edited_.end() ? known->second.document_element() : replace(name, text(name));
}

pugi::xml_node XlsxParts::replace(const std::string& name, std::string_view xml) {
  pugi::xml_document& document = edited_[name];
  const auto result =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_ws_pcdata);
  if (!result) throw damaged_workbook(message("{}: {}", name, result.description()));
  const pugi::xml_node root = document.document_element();
  // What is added has no prefix, even where the file's own elements have one.
  const std::string_view tag = root.name();
  if (const size_t colon = tag.find(':'); colon != std::string_view::npos) {
    set_attribute(root, "xmlns",
                  root.attribute(message("xmlns:{}", tag.substr(0, colon)).c_str()).value());
  }
  return root;
}

bool XlsxParts::refers_to(const std::string& sheet) const {
  // A name with characters that XML or a formula may escape is looked for by its end alone.
  const std::string ending = sheet.substr(sheet.find_last_of("&<>\"'") + 1);
  return package_ && std::ranges::any_of(package_->names(), [&](const std::string& name) {
           if (!name.ends_with(".xml") || !name.starts_with("xl/") ||
               name == outline_.shared_strings)
             return false;
           const std::string xml = text(name);
           return std::ranges::any_of(std::array{"!", "'!", "&apos;!"}, [&](const char* mark) {
             return xml.find(ending + mark) != std::string::npos;
           });
         });
}

std::string XlsxParts::add_part(const std::string& name, const std::string& kind) {
  const pugi::xml_node type = edit(kTypes).append_child("Override");
  set_attribute(type, "PartName", "/" + name);
  set_attribute(type, "ContentType", message("{}.{}+xml", kSheetTypes, kind));
  pugi::xml_node relations = edit(relations_part(outline_.workbook));
  std::string id;
  for (int number = 1; id.empty() || relations.find_child_by_attribute("Id", id.c_str());
       ++number) {
    id = message("rId{}", number);
  }
  const pugi::xml_node relation = relations.append_child("Relationship");
  set_attribute(relation, "Id", id);
  set_attribute(relation, "Type", message("{}/{}", kRelations, kind));
  set_attribute(relation, "Target",
                outline_.workbook.starts_with("xl/") ? name.substr(3) : "/" + name);
  return id;
}

std::string XlsxParts::add_sheet(const std::string& name) {
  std::string part;
  for (int number = 1; part.empty() || has(part); ++number)
    part = message("xl/worksheets/sheet{}.xml", number);
  const pugi::xml_node workbook = edit(outline_.workbook);
  pugi::xml_node sheets = child_named(workbook, "sheets");
  int64_t last_id = 0;
  for (const pugi::xml_node sheet : sheets)
    last_id = std::max<int64_t>(last_id, sheet.attribute("sheetId").as_int());
  const pugi::xml_node sheet = sheets.append_child("sheet");
  if (!workbook.attribute("xmlns:r")) set_attribute(workbook, "xmlns:r", kRelations);
  set_attribute(sheet, "name", name);
  set_attribute(sheet, "sheetId", std::to_string(last_id + 1));
  set_attribute(sheet, "r:id", add_part(part, "worksheet"));
  return part;
}

pugi::xml_node XlsxParts::sheet_entry(size_t sheet) {
  return elements_in(child_named(edit(outline_.workbook), "sheets")).at(sheet);
}

void XlsxParts::set_hidden(size_t sheet, bool is_hidden) {
  set_attribute(sheet_entry(sheet), "state", is_hidden ? "hidden" : "visible");
}

void XlsxParts::activate(size_t sheet) {
  pugi::xml_node workbook = edit(outline_.workbook);
  pugi::xml_node views = child_named(workbook, "bookViews");
  if (!views) views = workbook.insert_child_before("bookViews", child_named(workbook, "sheets"));
  set_attribute(ensured_child(views, "workbookView", {}), "activeTab", std::to_string(sheet));
  unselects_others_ = true;
}

int XlsxParts::with_format(int style, const std::string& code) {
  const pugi::xml_node root = edit(outline_.styles);
  pugi::xml_node formats = ensured_child(root, "numFmts", {});
  pugi::xml_node format = formats.find_child_by_attribute("formatCode", code.c_str());
  if (!format) {
    int64_t id = kFirstOwnFormat;
    for (const pugi::xml_node other : formats)
      id = std::max(id, int64_t{other.attribute("numFmtId").as_int()} + 1);
    format = formats.append_child("numFmt");
    set_attribute(format, "numFmtId", std::to_string(id));
    set_attribute(format, "formatCode", code);
    set_attribute(formats, "count", std::to_string(elements_in(formats).size()));
  }
  pugi::xml_node styles = child_named(root, "cellXfs");
  const std::vector<pugi::xml_node> known = elements_in(styles);
  if (style < 0 || style >= std::ssize(known))
    throw damaged_workbook("a cell has a style that is not there");
  const pugi::xml_node added = styles.append_copy(known[style]);
  set_attribute(added, "numFmtId", format.attribute("numFmtId").value());
  set_attribute(added, "applyNumberFormat", "1");
  // A workbook that is added to every night must not gain a style each time.
  const auto same = std::ranges::find(known, xml_of(added), xml_of);
  if (same != known.end()) styles.remove_child(added);
  set_attribute(styles, "count", std::to_string(elements_in(styles).size()));
  return static_cast<int>(same - known.begin());
}

void XlsxParts::recalculate() {
  const pugi::xml_node settings =
      ensured_child(edit(outline_.workbook), "calcPr",
                    {"sheets", "functionGroups", "externalReferences", "definedNames"});
  set_attribute(settings, "fullCalcOnLoad", "1");
  // It lists the cells that have formulas. Excel makes it anew, and takes a stale one for damage.
  if (outline_.calculation_order.empty()) return;
  remove(outline_.calculation_order);
  remove_where_ends(edit(kTypes), "ContentType", ".calcChain+xml");
  remove_where_ends(edit(relations_part(outline_.workbook)), "Type", "/calcChain");
}

void XlsxParts::save(const std::string& sheet_part, const ScratchFile& rows, ByteSink& sink) {
  recalculate();
  ZipWriter archive(std::make_unique<LeftOpen>(sink), kQuickDeflate);
  const int64_t time = now().millis();
  std::set<std::string> done;
  for (const auto& [name, document] : edited_) {
    done.insert(to_lower(name));
    const std::string xml = xml_of(document);
    constexpr std::string_view kRowsMark = "<!---->";
    const size_t mark = name == sheet_part ? xml.find(kRowsMark) : std::string::npos;
    archive.start(name, time);
    archive.write(kDeclaration);
    archive.write(std::string_view(xml).substr(0, mark));
    if (mark == std::string::npos) continue;
    rows.copy_to(archive);
    archive.write(std::string_view(xml).substr(mark + kRowsMark.size()));
  }
  for (const std::string& name : removed_) done.insert(to_lower(name));
  for (const std::string& name : package_ ? package_->names() : std::vector<std::string>()) {
    if (!done.insert(to_lower(name)).second) continue;
    archive.start(name, time);
    const auto source = package_->open(name);
    // What is typed into one of two selected sheets lands in both.
    bool unselects = unselects_others_ && std::ranges::count(outline_.sheet_parts, name) > 0;
    for (Bytes piece; source->append_to(piece, kPieceBytes) > 0; piece.clear()) {
      std::string bytes(piece.view());
      if (std::exchange(unselects, false)) {
        const size_t start = bytes.find(" tabSelected=\"");
        if (start < bytes.find("sheetData"))
          bytes.erase(start, bytes.find('"', bytes.find('"', start) + 1) + 1 - start);
      }
      archive.write(bytes);
    }
  }
  archive.close();
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child(
      [&](pugi::xml_node child) { return without_prefix(child.name()) == name; });
}

pugi::xml_node ensured_child(pugi::xml_node parent, const char* name,
                             std::initializer_list<std::string_view> earlier) {
  if (const pugi::xml_node found = child_named(parent, name)) return found;
  pugi::xml_node before;
  for (const pugi::xml_node child : parent) {
    if (std::ranges::count(earlier, without_prefix(child.name())) > 0) before = child;
  }
  return before ? parent.insert_child_after(name, before) : parent.prepend_child(name);
}

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  pugi::xml_attribute attribute = element.attribute(name);
  if (!attribute) attribute = element.append_attribute(name);
  attribute.set_value(value.c_str());
}

void print_xml(pugi::xml_node node, Bytes& out) {
  struct Writer : pugi::xml_writer {
    Bytes* out = nullptr;
    void write(const void* data, size_t size) override {
      out->append({static_cast<const char*>(data), size});
    }
  } writer;
  writer.out = &out;
  node.print(writer, "", pugi::format_raw, pugi::encoding_utf8);
}

}  // namespace decant::files
