#include <algorithm>
#include <array>
#include <map>

#include "base/number_text.h"
#include "files/scratch_file.h"
#include "files/sheets/readers.h"
#include "files/sheets/xlsx_outline.h"
#include "values/iso_8601.h"

namespace decant::files {
namespace {

using Kind = Cell::Kind;

/// The texts that cells refer to by number. Those that outgrow memory go to disk.
class SharedStrings {
 public:
  void add(std::string_view text) {
    if (!far_ && near_.size() + near_ends_.size() * sizeof(size_t) < kBytesInMemory) {
      near_.append(text);
      near_ends_.push_back(near_.size());
      return;
    }
    if (!far_) note_end(far_.emplace());
    far_->texts.write(text);
    note_end(*far_);
  }

  void finish() {
    if (!far_) return;
    far_->texts.close();
    far_->ends.close();
  }

  void get(size_t index, std::string& text) const {
    if (index < near_ends_.size() - 1) {
      text = near_.view().substr(near_ends_[index], near_ends_[index + 1] - near_ends_[index]);
      return;
    }
    index -= near_ends_.size() - 1;
    if (!far_ || index >= far_->ends.size() / sizeof(uint64_t) - 1) {
      throw damaged_workbook("a cell refers to a text that is not there");
    }
    std::array<uint64_t, 2> range{};
    far_->ends.read_at(index * sizeof(uint64_t), reinterpret_cast<char*>(range.data()),
                       sizeof(range));
    text.resize(range[1] - range[0]);
    far_->texts.read_at(range[0], text.data(), text.size());
  }

 private:
  static constexpr size_t kBytesInMemory = size_t{16} << 20;

  struct Far {
    Far() noexcept(false) {}
    ScratchFile texts;
    ScratchFile ends;
  };

  static void note_end(Far& far) {
    const uint64_t end = far.texts.size();
    far.ends.write({reinterpret_cast<const char*>(&end), sizeof(end)});
  }

  Bytes near_;
  std::vector<size_t> near_ends_{0};
  std::optional<Far> far_;
};

/// Gathers the runs of a text, but not the hints on how to pronounce it.
class RunReader : public PartReader {
 public:
  void start(std::string_view name, XmlAttributes /*attributes*/) override {
    if (name == "rPh") is_phonetic_ = true;
    if (name == "t" && !is_phonetic_) text = &value_;
  }
  void end(std::string_view name) override {
    if (name == "rPh") is_phonetic_ = false;
    text = nullptr;
  }

 protected:
  std::string value_;

 private:
  bool is_phonetic_ = false;
};

class StringsReader final : public RunReader {
 public:
  explicit StringsReader(SharedStrings& strings) : strings_(strings) {}

  void end(std::string_view name) override {
    RunReader::end(name);
    if (name != "si") return;
    unescape_cell_text(value_);
    strings_.add(value_);
    value_.clear();
  }

 private:
  SharedStrings& strings_;
};

struct StylesReader final : PartReader {
  std::map<int64_t, std::string> codes;
  std::vector<NumberLook> looks;
  bool is_in_cell_styles = false;

  void start(std::string_view name, XmlAttributes attributes) override {
    const int64_t id = parse_integer(attributes["numFmtId"]).value_or(0);
    if (name == "numFmt") codes[id] = attributes["formatCode"];
    if (name == "cellXfs") is_in_cell_styles = true;
    if (name == "xf" && is_in_cell_styles)
      looks.push_back(NumberLook::of(static_cast<int>(id), codes[id]));
  }
  void end(std::string_view name) override { is_done = name == "cellXfs"; }
};

/// What the sheets of a workbook share.
struct Globals {
  SharedStrings strings;
  std::vector<NumberLook> looks;
  bool from_1904 = false;
};

class SheetReader final : public RunReader {
 public:
  SheetReader(const Globals& globals, const Workbook::RowVisitor& visit)
      : globals_(globals), visit_(visit) {}

  void start(std::string_view name, XmlAttributes attributes) override {
    if (name == "c") return start_cell(attributes);
    if (name == "v") {
      text = &value_;
      has_result_ = true;
    } else if (name == "f") {
      has_formula_ = true;
    } else if (name == "row") {
      start_row(attributes);
    } else {
      RunReader::start(name, attributes);
    }
  }

  void end(std::string_view name) override {
    RunReader::end(name);
    if (name == "c") {
      Cell cell = finished_cell();
      cell.column = column_;
      if (cell.kind != Kind::Empty) row_.cells.push_back(std::move(cell));
    } else if (name == "row") {
      is_done = !visit_(row_);
    } else if (name == "sheetData") {
      is_done = true;  // The anchors of form controls, which follow, have a "row" too.
    }
  }

 private:
  void start_row(XmlAttributes attributes) {
    const int64_t number = parse_integer(attributes["r"]).value_or(row_.index + 2);
    if (number <= row_.index + 1) throw damaged_workbook(message("row {} is out of order", number));
    if (number > kMostRows) throw damaged_workbook(message("a sheet has no row {}", number));
    row_.index = number - 1;
    row_.cells.clear();
    column_ = -1;
  }

  void start_cell(XmlAttributes attributes) {
    const std::string_view name = attributes["r"];
    const auto place = CellPlace::parse(name);
    column_ = place ? place->column : column_ + 1;
    if ((!place && !name.empty()) || row_.cells.size() >= kMostColumns || column_ >= kMostColumns) {
      throw damaged_workbook(message("row {} has a cell outside the sheet's {} columns",
                                     row_.index + 1, with_commas(kMostColumns)));
    }
    type_ = attributes["t"];
    style_ = parse_integer(attributes["s"]).value_or(0);
    has_formula_ = has_result_ = false;
    value_.clear();
  }

  Cell finished_cell() {
    const bool is_text = type_ == "inlineStr" || (type_ == "str" && (has_result_ || !has_formula_));
    if (is_text) {
      unescape_cell_text(value_);
      return {.kind = Kind::Text, .text = value_};
    }
    if (value_.empty()) return {has_formula_ ? Kind::Uncalculated : Kind::Empty};
    if (type_ == "s") {
      Cell cell{Kind::Text};
      globals_.strings.get(parse_integer(value_).value_or(-1), cell.text);
      return cell;
    }
    if (type_ == "b")
      return {.kind = Kind::Boolean, .number = value_ == "1" || value_ == "true" ? 1.0 : 0.0};
    if (type_ == "e") return {.kind = Kind::Error, .text = value_};
    if (type_ == "d") {
      static const Zone utc;
      if (const auto time = parse_iso_8601(value_, utc))
        return {.kind = Kind::Date, .millis = time->millis()};
    }
    const auto number = read_whole<double>(trim(value_));
    if (!number) return {.kind = Kind::Text, .text = value_};
    const NumberLook look = style_ < globals_.looks.size() ? globals_.looks[style_] : NumberLook();
    return look.cell(*number, globals_.from_1904);
  }

  const Globals& globals_;
  const Workbook::RowVisitor& visit_;
  SheetRow row_{-1};
  int column_ = -1;
  std::string type_;
  size_t style_ = 0;
  bool has_formula_ = false;
  bool has_result_ = false;
};

class XlsxWorkbook final : public Workbook {
 public:
  explicit XlsxWorkbook(std::unique_ptr<Package> package)
      : package_(std::move(package)), outline_(*package_) {
    sheets_ = outline_.sheets;
    globals_.from_1904 = outline_.from_1904;
    if (package_->has(outline_.styles)) {
      StylesReader styles;
      package_->read_xml(outline_.styles, styles);
      globals_.looks = std::move(styles.looks);
    }
    if (package_->has(outline_.shared_strings)) {
      StringsReader strings(globals_.strings);
      package_->read_xml(outline_.shared_strings, strings);
      globals_.strings.finish();
    }
  }

  void read(size_t sheet, const RowVisitor& visit) override {
    SheetReader reader(globals_, visit);
    if (!outline_.sheet_parts[sheet].empty())
      package_->read_xml(outline_.sheet_parts[sheet], reader);
  }

 private:
  std::unique_ptr<Package> package_;
  XlsxOutline outline_;
  Globals globals_;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsx(std::unique_ptr<Package> package) {
  return std::make_unique<XlsxWorkbook>(std::move(package));
}

}  // namespace decant::files
