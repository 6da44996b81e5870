#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "files/little_endian.h"
#include "files/sheets/compound_file.h"

/// The records of an xls file, by the names that [MS-XLS] gives them.
namespace decant::files::biff {

constexpr uint16_t kFormula = 0x006;
constexpr uint16_t kEof = 0x00A;
constexpr uint16_t kProtect = 0x012;
constexpr uint16_t kPassword = 0x013;
constexpr uint16_t kName = 0x018;
constexpr uint16_t kNote = 0x01C;
constexpr uint16_t kDate1904 = 0x022;
constexpr uint16_t kFilePass = 0x02F;
constexpr uint16_t kFont = 0x031;
constexpr uint16_t kContinue = 0x03C;
constexpr uint16_t kWindow1 = 0x03D;
constexpr uint16_t kCodePage = 0x042;
constexpr uint16_t kDefColWidth = 0x055;
constexpr uint16_t kObj = 0x05D;
constexpr uint16_t kUncalced = 0x05E;
constexpr uint16_t kColInfo = 0x07D;
constexpr uint16_t kWsBool = 0x081;
constexpr uint16_t kBoundSheet = 0x085;
constexpr uint16_t kFilterMode = 0x09B;
constexpr uint16_t kAutoFilterInfo = 0x09D;
constexpr uint16_t kAutoFilter = 0x09E;
constexpr uint16_t kMulRk = 0x0BD;
constexpr uint16_t kMulBlank = 0x0BE;
constexpr uint16_t kRString = 0x0D6;
constexpr uint16_t kDbCell = 0x0D7;
constexpr uint16_t kXf = 0x0E0;
constexpr uint16_t kMergeCells = 0x0E5;
constexpr uint16_t kMsoDrawing = 0x0EC;
constexpr uint16_t kMsoDrawingSelection = 0x0ED;
constexpr uint16_t kSst = 0x0FC;
constexpr uint16_t kLabelSst = 0x0FD;
constexpr uint16_t kExtSst = 0x0FF;
constexpr uint16_t kTabId = 0x13D;
constexpr uint16_t kSupBook = 0x1AE;
constexpr uint16_t kTxo = 0x1B6;
constexpr uint16_t kHLink = 0x1B8;
constexpr uint16_t kCodeName = 0x1BA;
constexpr uint16_t kDimensions = 0x200;
constexpr uint16_t kBlank = 0x201;
constexpr uint16_t kNumber = 0x203;
constexpr uint16_t kLabel = 0x204;
constexpr uint16_t kBoolErr = 0x205;
constexpr uint16_t kString = 0x207;
constexpr uint16_t kRow = 0x208;
constexpr uint16_t kIndex = 0x20B;
constexpr uint16_t kArray = 0x221;
constexpr uint16_t kTable = 0x236;
constexpr uint16_t kWindow2 = 0x23E;
constexpr uint16_t kRk = 0x27E;
constexpr uint16_t kStyle = 0x293;
constexpr uint16_t kFormat = 0x41E;
constexpr uint16_t kShrFmla = 0x4BC;
constexpr uint16_t kBof = 0x809;

/// What a BOF record starts with from Excel 97 on.
constexpr uint16_t kVersion8 = 0x600;
constexpr size_t kLongestRecord = 8224;
/// In a Window2 record: the sheet is selected, and it is the one on show.
constexpr int kSelectedSheet = 0x0600;

struct Record {
  uint16_t id = 0;
  std::string data;
  /// The data of the Continue records that follow it.
  std::vector<std::string> more;

  uint16_t word(size_t offset) const { return number_at<uint16_t>(data, offset); }
  void set_word(size_t offset, size_t value) { set_number_at<uint16_t>(data, offset, value); }
  void append_to(std::string& stream) const;
};
using Records = std::vector<Record>;

/// The records from the BOF at an offset to its EOF, with any charts between them.
Records read_substream(std::string_view stream, size_t offset);
/// The entry that holds the records. It throws for a file that is encrypted, or no workbook.
size_t workbook_entry(const CompoundFile& file);

/// Reads strings, which may run on into a record's continuations.
class StringReader {
 public:
  /// With a character set, they are Excel 95's.
  StringReader(const Record& record, size_t offset, std::string charset = {});

  bool at_end() const { return rest_.empty() && next_ == record_.more.size(); }
  /// `length_bytes` is the size of the count that it starts with. `narrow_charset` is as in
  /// XlsText.
  std::string read(size_t length_bytes, const std::string& narrow_charset = {});

 private:
  void next_piece();
  uint32_t number(size_t bytes);
  void skip(size_t bytes);

  const Record& record_;
  std::string charset_;
  std::string_view rest_;
  size_t next_ = 0;
};

/// A string with its count and flags, for a record that has room for it.
std::string packed_string(std::string_view text, int length_bytes);
/// Appends a string to a table of them, continuing the record as often as needed.
void append_string(Record& table, std::string_view text);

}  // namespace decant::files::biff
