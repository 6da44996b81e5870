#include <algorithm>
#include <charconv>

#include "files/sheets/package.h"
#include "files/sheets/readers.h"
#include "values/iso_8601.h"

namespace decant::files {
namespace {

using Kind = Cell::Kind;

constexpr const char* kContent = "content.xml";
/// Of the cells that a sheet spells once and repeats; their bytes count too.
constexpr uint64_t kMostRepeatedBytes = uint64_t{2} << 30;

int64_t count_in(std::string_view text) {
  return std::clamp<int64_t>(parse_integer(text).value_or(1), 1, kMostRows * 16);
}

double number_in(std::string_view text) {
  double number = 0;
  if (text.empty() || std::from_chars(text.begin(), text.end(), number).ptr != text.end()) {
    throw damaged_workbook(quoted_value(text) + " is not a number");
  }
  return number;
}

/// From "PT10H30M00S".
double days_in(std::string_view duration) {
  double seconds = 0;
  size_t start = 0;
  for (size_t end = 0; (end = duration.find_first_of("PTDHMS", start)) != std::string_view::npos;
       start = end + 1) {
    const size_t unit = std::string_view("SMHD").find(duration[end]);
    constexpr double kSeconds[] = {1, 60, 3600, kSecondsPerDay};
    if (unit != std::string_view::npos)
      seconds += number_in(duration.substr(start, end - start)) * kSeconds[unit];
  }
  return (duration.starts_with('-') ? -seconds : seconds) / kSecondsPerDay;
}

Cell cell_of(XmlAttributes attributes) {
  const std::string_view type = attributes["value-type"];
  if (type == "float" || type == "currency" || type == "percentage") {
    return {.kind = Kind::Number, .number = number_in(attributes["value"])};
  }
  if (type == "boolean") {
    return {.kind = Kind::Boolean, .number = attributes["boolean-value"] == "true" ? 1.0 : 0.0};
  }
  if (type == "time") return NumberLook{Kind::Time}.cell(days_in(attributes["time-value"]), false);
  if (type == "date") {
    static const Zone utc;
    const auto time = parse_iso_8601(attributes["date-value"], utc);
    if (time) return {.kind = Kind::Date, .millis = time->millis()};
  }
  if (!type.empty()) return {.kind = Kind::Text, .text = std::string(attributes["string-value"])};
  return {attributes["formula"].empty() ? Kind::Empty : Kind::Uncalculated};
}

class SheetReader final : public PartReader {
 public:
  SheetReader(size_t sheet, const Workbook::RowVisitor& visit)
      : wanted_(sheet + 1), visit_(visit) {}

  void start(std::string_view name, XmlAttributes attributes) override {
    if (name == "table" && depth_++ == 0) ++tables_;
    if (tables_ != wanted_ || depth_ != 1) return;
    // A comment or a shape has paragraphs of its own.
    if (aside_ > 0 || (is_in_cell_ && paragraphs_open_ == 0 && name != "p")) {
      ++aside_;
    } else if (is_in_cell_) {
      start_in_cell(name, attributes);
    } else if (name == "table-row") {
      repeats_ = count_in(attributes["number-rows-repeated"]);
    } else if (name == "table-cell" || name == "covered-table-cell") {
      is_in_cell_ = true;
      cell_ = cell_of(attributes);
      is_formula_ = !attributes["formula"].empty();
      cell_repeats_ = count_in(attributes["number-columns-repeated"]);
      paragraphs_ = 0;
      shown_.clear();
    }
  }

  void end(std::string_view name) override {
    if (name == "table") {
      is_done = --depth_ == 0 && tables_ == wanted_;
      return;
    }
    if (tables_ != wanted_ || depth_ != 1) return;
    if (aside_ > 0) {
      --aside_;
    } else if (name == "p" && is_in_cell_) {
      if (--paragraphs_open_ == 0) text = nullptr;
    } else if (name == "table-cell" || name == "covered-table-cell") {
      end_cell();
    } else if (name == "table-row") {
      end_row();
    }
  }

 private:
  void start_in_cell(std::string_view name, XmlAttributes attributes) {
    if (name == "p") {
      if (paragraphs_++ > 0) shown_ += '\n';
      ++paragraphs_open_;
      text = &shown_;
    } else if (name == "s") {
      const auto spaces = static_cast<size_t>(count_in(attributes["c"]));
      count_repeated(spaces);
      if (shown_.size() + spaces > kLongestCell * 64)
        throw damaged_workbook("a cell has too many spaces");
      shown_.append(spaces, ' ');
    } else if (name == "tab" || name == "line-break") {
      shown_ += name == "tab" ? '\t' : '\n';
    }
  }

  void end_cell() {
    is_in_cell_ = false;
    const bool is_untyped = cell_.kind == Kind::Empty || cell_.kind == Kind::Uncalculated;
    if (is_untyped ? !shown_.empty() : cell_.kind == Kind::Text && cell_.text.empty()) {
      const bool is_error = is_formula_ && (shown_.starts_with('#') || shown_.starts_with("Err:"));
      cell_ = {.kind = is_error ? Kind::Error : Kind::Text, .text = shown_};
    }
    if (cell_.kind != Kind::Empty) {
      if (column_ + cell_repeats_ > kMostColumns) {
        throw damaged_workbook(
            message("a cell lies outside the sheet's {} columns", with_commas(kMostColumns)));
      }
      count_repeated((cell_repeats_ - 1) * (sizeof(Cell) + cell_.text.size()));
      for (int64_t copy = 0; copy < cell_repeats_; ++copy) {
        cell_.column = static_cast<int>(column_ + copy);
        cells_.push_back(cell_);
      }
    }
    column_ += cell_repeats_;
  }

  void end_row() {
    // Programs fill a sheet with empty rows up to their limit.
    if (!cells_.empty()) {
      if (row_ + repeats_ > kMostRows * 16) throw damaged_workbook("a row lies outside its sheet");
      for (const Cell& cell : cells_)
        count_repeated((repeats_ - 1) * (sizeof(Cell) + cell.text.size()));
      for (int64_t copy = 0; copy < repeats_ && !is_done; ++copy) {
        SheetRow row{row_ + copy, cells_};
        is_done = !visit_(row);
      }
    }
    row_ += repeats_;
    column_ = 0;
    cells_.clear();
  }

  void count_repeated(uint64_t bytes) {
    repeated_ += bytes;
    if (repeated_ <= kMostRepeatedBytes) return;
    throw Error("too_large", "a sheet repeats its cells to more than {} GB",
                kMostRepeatedBytes >> 30);
  }

  size_t wanted_;
  const Workbook::RowVisitor& visit_;
  size_t tables_ = 0;
  int depth_ = 0;
  int aside_ = 0;
  uint64_t repeated_ = 0;

  int64_t row_ = 0;
  int64_t repeats_ = 1;
  std::vector<Cell> cells_;

  int64_t column_ = 0;
  bool is_in_cell_ = false;
  bool is_formula_ = false;
  Cell cell_;
  int64_t cell_repeats_ = 1;
  int paragraphs_ = 0;
  int paragraphs_open_ = 0;
  std::string shown_;
};

struct NamesReader final : PartReader {
  std::vector<Workbook::Sheet> sheets;
  std::vector<std::string> hidden_styles;
  std::string style;
  bool is_spreadsheet = false;
  int depth = 0;

  void start(std::string_view name, XmlAttributes attributes) override {
    if (name == "spreadsheet") is_spreadsheet = true;
    if (name == "style") style = attributes["name"];
    if (name == "table-properties" && attributes["display"] == "false")
      hidden_styles.push_back(style);
    if (name != "table" || depth++ > 0) return;
    sheets.push_back({std::string(attributes["name"]),
                      std::ranges::count(hidden_styles, attributes["style-name"]) > 0});
  }
  void end(std::string_view name) override { depth -= name == "table" ? 1 : 0; }
};

class OdsWorkbook final : public Workbook {
 public:
  explicit OdsWorkbook(std::unique_ptr<Package> package) : package_(std::move(package)) {
    const std::string manifest = "META-INF/manifest.xml";
    if (package_->has(manifest) &&
        package_->whole(manifest).find(":encryption-data") != std::string::npos) {
      throw encrypted_workbook();
    }
    NamesReader reader;
    package_->read_xml(kContent, reader);
    if (!reader.is_spreadsheet)
      throw Error("not_a_workbook", "the file is a document, not a workbook");
    sheets_ = std::move(reader.sheets);
  }

  void read(size_t sheet, const RowVisitor& visit) override {
    SheetReader reader(sheet, visit);
    package_->read_xml(kContent, reader);
  }

 private:
  std::unique_ptr<Package> package_;
};

}  // namespace

std::unique_ptr<Workbook> open_ods(std::unique_ptr<Package> package) {
  return std::make_unique<OdsWorkbook>(std::move(package));
}

}  // namespace decant::files
