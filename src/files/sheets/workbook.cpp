#include "files/sheets/workbook.h"

#include "files/charset.h"
#include "files/file_system.h"
#include "files/sheets/compound_file.h"
#include "files/sheets/package.h"
#include "files/sheets/readers.h"

namespace decant::files {
namespace {

constexpr size_t kSampleBytes = 4096;
constexpr std::string_view kSaveAgain = "open it in Excel or LibreOffice and save it as .xlsx";

Error not_a_workbook(std::string_view what, std::string_view advice) {
  return Error("not_a_workbook", "the file is {}", what).help(advice);
}

Error other_content(const std::string& path, std::string_view start) {
  if (is_lock_file(FileInfo{path}.name())) {
    return not_a_workbook("a lock file, which marks a workbook as open",
                          "read the workbook itself");
  }
  if (start.empty()) return not_a_workbook("empty", "check that it was written to its end");
  if (start.size() > 3 && start[0] == '\x09' && start[1] <= '\x08' && start[3] == 0) {
    return not_a_workbook("a worksheet of Excel 4 or older", kSaveAgain);
  }
  Bytes sample;
  TextSource(file_system_of(path).open(path), {}).append_to(sample, kSampleBytes);
  const std::string text = to_lower(trim(sample.view()));
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (has("<html") || has("<table") || text.starts_with("mime-version:")) {
    if (!has("<workbook")) return not_a_workbook("an HTML page, not a workbook", kSaveAgain);
  }
  if (text.starts_with('<')) return not_a_workbook("XML, not an xls, xlsx or ods file", kSaveAgain);
  if (has({"\0", 1})) return not_a_workbook("not an xls, xlsx or ods file", "");
  return not_a_workbook("text, such as CSV, not a workbook", "read it as CSV");
}

}  // namespace

std::optional<size_t> Workbook::find(std::string_view name) const {
  std::optional<size_t> found;
  for (size_t index = 0; index < sheets_.size(); ++index) {
    if (sheets_[index].name == name) return index;
    if (equals_ignoring_case(sheets_[index].name, name)) found = index;
  }
  return found;
}

std::vector<std::string> Workbook::names() const {
  std::vector<std::string> names;
  names.reserve(sheets_.size());
  for (const Sheet& sheet : sheets_) names.push_back(sheet.name);
  return names;
}

WorkbookFormat workbook_format_of(const std::string& path) {
  Bytes start;
  file_system_of(path).open(path)->append_to(start, CompoundFile::kSignature.size());
  if (start.view() == CompoundFile::kSignature) return WorkbookFormat::Xls;
  if (start.view().starts_with("PK\x03\x04")) return WorkbookFormat::Zipped;
  throw other_content(path, start.view());
}

std::unique_ptr<Workbook> open_workbook(const std::string& path, const XlsText& text) {
  if (workbook_format_of(path) == WorkbookFormat::Xls) return open_xls(path, text);
  auto package = std::make_unique<Package>(path);
  if (package->has("encrypted-package")) throw encrypted_workbook();
  if (package->has("content.xml")) return open_ods(std::move(package));
  if (package->has("xl/workbook.bin")) {
    throw not_a_workbook("a binary workbook (xlsb), which decant cannot read", kSaveAgain);
  }
  if (!package->has("_rels/.rels")) {
    throw not_a_workbook("a zip archive, not a workbook",
                         "read a workbook inside it as zip:ARCHIVE!/NAME");
  }
  return open_xlsx(std::move(package));
}

bool is_lock_file(std::string_view name) {
  return name.starts_with("~$") || name.starts_with(".~lock.");
}

Error encrypted_workbook() {
  return Error("encrypted_file",
               "the workbook is protected by a password, and decant cannot decrypt it")
      .help("save a copy without the password");
}

Error damaged_workbook(std::string_view reason) {
  return {"bad_file", "the workbook is damaged: {}", reason};
}

}  // namespace decant::files
