#include "files/sheets/xls_book.h"

#include <algorithm>
#include <utility>

#include "files/sheets/readers.h"

namespace decant::files {
namespace {

using biff::Record;
using biff::Records;

constexpr int kGlobalsStream = 0x05;
constexpr int kSheetStream = 0x10;
constexpr int kAutomaticColor = 0x7FFF;
constexpr int kFirstOwnFormat = 164;
constexpr size_t kMostStyles = 4050;

Record start_of(int kind) {
  // The build and the year of Excel 97, and the oldest version that may read the file.
  return {biff::kBof, Packer()
                          .add(2, biff::kVersion8)
                          .add(2, kind)
                          .add(2, 3515)
                          .add(2, 1996)
                          .add(4, 0)
                          .add(4, 6)
                          .bytes()};
}

Record font_of(const CellLook& look) {
  Packer font;
  font.add(2, uint64_t{20} * look.points)
      .add(2, look.italic ? 2 : 0)
      .add(2, look.color.value_or(kAutomaticColor));
  font.add(2, look.bold ? 700 : 400).add(2, 0).add(1, look.underline).add(3, 0);
  return {biff::kFont, font.add(biff::packed_string(look.font, 1)).bytes()};
}

/// Locked, aligned at the bottom, and without borders or a fill.
Record plain_xf(bool is_for_cells) {
  return {biff::kXf, Packer()
                         .add(4, 0)
                         .add(2, is_for_cells ? 1 : 0xFFF5)
                         .add(4, 0x20)
                         .add(8, 0)
                         .add(2, 0x20C0)
                         .bytes()};
}

Records empty_globals() {
  Packer window;
  window.add(4, 0).add(2, 16'000).add(2, 9000).add(2, 0x38).add(4, 0).add(2, 1).add(2, 600);
  Records records = {start_of(kGlobalsStream),
                     {biff::kCodePage, Packer().add(2, 1200).bytes()},
                     {biff::kWindow1, window.bytes()},
                     {biff::kDate1904, Packer().add(2, 0).bytes()}};
  // Excel expects four fonts, and fifteen styles before the first for cells.
  records.insert(records.end(), 4, font_of({}));
  records.insert(records.end(), XlsBook::kPlainStyle, plain_xf(false));
  records.push_back(plain_xf(true));
  records.push_back({biff::kStyle, Packer().add(2, 0x8000).add(2, 0xFF00).bytes()});
  records.push_back({biff::kEof});
  return records;
}

bool has(const Records& records, uint16_t id) {
  return std::ranges::find(records, id, &Record::id) != records.end();
}

void append_sheet(const Records& sheet, std::optional<std::string_view> cells,
                  std::string& stream) {
  bool needs_mark = (cells || has(sheet, biff::kFormula)) && !has(sheet, biff::kUncalced);
  for (const Record& record : sheet) {
    // These two only speed up finding a row, by offsets that have changed.
    if (record.id == biff::kIndex || record.id == biff::kDbCell) continue;
    record.append_to(stream);
    if (std::exchange(needs_mark, false))
      Record{biff::kUncalced, std::string(2, '\0')}.append_to(stream);
    if (record.id == biff::kDimensions && cells) stream += *std::exchange(cells, std::nullopt);
  }
}

}  // namespace

Records empty_xls_sheet() {
  return {start_of(kSheetStream),
          {biff::kWsBool, Packer().add(2, 0x04C1).bytes()},
          {biff::kDefColWidth, Packer().add(2, 8).bytes()},
          {biff::kDimensions, std::string(14, '\0')},
          {biff::kWindow2, Packer().add(2, 0x00B6).add(4, 0).add(4, 64).add(8, 0).bytes()},
          {biff::kEof}};
}

XlsBook::XlsBook(const std::string& source)
    : file_(source.empty() ? CompoundFile::with_stream("Workbook") : CompoundFile::read(source)),
      strings_{biff::kSst, std::string(8, '\0')} {
  const std::string stream = file_.stream(biff::workbook_entry(file_));
  globals_ = source.empty() ? empty_globals() : biff::read_substream(stream, 0);
  if (globals_[0].word(0) != biff::kVersion8) {
    throw Error("unsupported_format", "decant cannot write into a workbook of Excel 95")
        .help("save it as Excel 97-2003");
  }
  std::erase_if(globals_, [](const Record& record) { return record.id == biff::kExtSst; });
  if (!has(globals_, biff::kSst)) globals_.insert(globals_.end() - 1, strings_);
  strings_ = nth(biff::kSst, 0);
  string_uses_ = number_at<uint32_t>(strings_.data, 0);
  for (biff::StringReader reader(strings_, 8); !reader.at_end();)
    string_numbers_.emplace(reader.read(2), string_count_++);
  for (const Record& record : globals_) {
    if (record.id != biff::kBoundSheet) continue;
    names_.push_back(biff::StringReader(record, 6).read(1));
    sheets_.push_back(biff::read_substream(stream, number_at<uint32_t>(record.data, 0)));
  }
}

bool XlsBook::from_1904() const {
  const auto record = std::ranges::find(globals_, biff::kDate1904, &Record::id);
  return record != globals_.end() && record->word(0) != 0;
}

bool XlsBook::has_references() const {
  return has(globals_, biff::kName) || std::ranges::any_of(sheets_, [](const Records& sheet) {
           return has(sheet, biff::kFormula);
         });
}

Record& XlsBook::nth(uint16_t id, size_t index) {
  for (Record& record : globals_) {
    if (record.id == id && index-- == 0) return record;
  }
  throw damaged_workbook(message("it lacks a record of the type {:X}", id));
}

size_t XlsBook::add_global(const Record& record, uint16_t otherwise_after) {
  size_t count = 0;
  auto after = globals_.begin();
  for (auto each = globals_.begin(); each != globals_.end(); ++each) {
    if (each->id == record.id && each->data == record.data) return count;
    if (each->id == record.id || (count == 0 && each->id == otherwise_after)) after = each;
    if (each->id == record.id) ++count;
  }
  globals_.insert(after + 1, record);
  return count;
}

void XlsBook::add_sheet(const std::string& name) {
  add_global({biff::kBoundSheet, Packer().add(6, 0).add(biff::packed_string(name, 1)).bytes()},
             biff::kStyle);
  names_.push_back(name);
  sheets_.push_back(empty_xls_sheet());
  for (Record& record : globals_) {
    constexpr uint16_t kThisWorkbook = 0x0401;
    if (record.id == biff::kSupBook && record.word(2) == kThisWorkbook)
      record.set_word(0, sheets_.size());
    if (record.id != biff::kTabId) continue;
    uint16_t last = 0;
    for (size_t at = 0; at < record.data.size(); at += 2) last = std::max(last, record.word(at));
    record.data += Packer().add(2, last + 1).bytes();
  }
}

void XlsBook::set_hidden(size_t index, bool is_hidden) { entry(index).data[4] = is_hidden ? 1 : 0; }

void XlsBook::activate(size_t index) {
  Record& window = nth(biff::kWindow1, 0);
  window.set_word(10, index);
  window.set_word(14, 1);
  for (size_t each = 0; each < sheets_.size(); ++each) {
    const auto view = std::ranges::find(sheets_[each], biff::kWindow2, &Record::id);
    if (view != sheets_[each].end())
      view->set_word(
          0, (view->word(0) & ~biff::kSelectedSheet) | (each == index ? biff::kSelectedSheet : 0));
  }
}

uint32_t XlsBook::add_string(const std::string& text) {
  ++string_uses_;
  const auto [known, is_new] = string_numbers_.try_emplace(text, string_count_);
  if (!is_new) return known->second;
  biff::append_string(strings_, text);
  return string_count_++;
}

int XlsBook::add_style(Record style) {
  // All its settings are its own, and none its parent's.
  set_number_at<uint8_t>(style.data, 9, 0xFC);
  const size_t index = add_global(style, biff::kFont);
  if (index >= kMostStyles)
    throw Error("too_large", "an xls file holds at most {} styles", kMostStyles);
  return static_cast<int>(index);
}

int XlsBook::with_format(int style, const std::string& code) {
  if (code.size() > UINT8_MAX)
    throw Error("bad_option", "the format {} is too long", quoted_value(code));
  int id = kFirstOwnFormat;
  for (const Record& record : globals_) {
    if (record.id != biff::kFormat) continue;
    id = std::max(id, record.word(0) + 1);
    if (biff::StringReader(record, 2).read(2) != code) continue;
    Record known = nth(biff::kXf, style);
    known.set_word(2, record.word(0));
    return add_style(known);
  }
  add_global({biff::kFormat, Packer().add(2, id).add(biff::packed_string(code, 2)).bytes()},
             biff::kFont);
  return with_format(style, code);
}

int XlsBook::with_look(int style, const CellLook& look) {
  Record changed = nth(biff::kXf, style);
  const size_t font = add_global(font_of(look), biff::kWindow1);
  // There is no font number 4.
  changed.set_word(0, font < 4 ? font : font + 1);
  changed.set_word(6, look.rotation << 8 | (changed.word(6) & 0xF8) | look.alignment);
  if (look.background) {
    constexpr int kSolidFill = 1 << 10;
    changed.set_word(16, (changed.word(16) & 0x03FF) | kSolidFill);
    changed.set_word(18, (changed.word(18) & ~0x7F) | *look.background);
  }
  return add_style(changed);
}

void XlsBook::save(size_t index, std::string_view cells, ByteSink& sink) {
  set_number_at<uint32_t>(strings_.data, 0, string_uses_);
  set_number_at<uint32_t>(strings_.data, 4, string_count_);
  nth(biff::kSst, 0) = std::move(strings_);
  std::string stream;
  std::vector<size_t> pointers;
  for (const Record& record : globals_) {
    if (record.id == biff::kBoundSheet) pointers.push_back(stream.size() + 4);
    record.append_to(stream);
  }
  for (size_t each = 0; each < sheets_.size(); ++each) {
    set_number_at<uint32_t>(stream, pointers[each], stream.size());
    append_sheet(sheets_[each], each == index ? std::optional(cells) : std::nullopt, stream);
  }
  if (stream.size() > INT32_MAX) throw Error("too_large", "an xls file holds at most 2 GB");
  file_.write(biff::workbook_entry(file_), std::move(stream), sink);
}

}  // namespace decant::files
