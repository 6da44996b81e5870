#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace decant::files {

constexpr int kMostColumns = 16'384;
constexpr int64_t kMostRows = 1'048'576;
/// In UTF-16 units.
constexpr size_t kLongestCell = 32'767;
constexpr int64_t kMillisPerDay = 86'400'000;

/// The value of a cell. For a formula, it is the result that was saved with it.
struct Cell {
  enum class Kind : uint8_t {
    Empty,
    Text,
    Number,
    Date,
    Time,  ///< A time of day or a duration.
    Boolean,
    Error,         ///< Its text is one such as "#N/A".
    Uncalculated,  ///< A formula that was saved without a result.
  };

  Kind kind = Kind::Empty;
  /// The digits that a Number's format pads it to, as "00000" does for a postcode.
  uint8_t digits = 0;
  int column = 0;
  /// For a Time, in days.
  double number = 0;
  /// Of a Date or a Time: since 1970, on the clock of whoever reads it.
  int64_t millis = 0;
  /// A Number may have one too, which is then its exact spelling.
  std::string text;

  bool is_blank() const { return kind == Kind::Empty || (kind == Kind::Text && text.empty()); }
  /// Every digit of a number, and ISO 8601.
  std::string plain_text() const;
};

/// The cells of a row that hold something. Rows and columns count from 0.
struct SheetRow {
  int64_t index = 0;
  std::vector<Cell> cells;
};

/// What a number format makes of a number.
struct NumberLook {
  Cell::Kind kind = Cell::Kind::Number;
  uint8_t digits = 0;

  /// The code is empty for one of the formats that Excel has built in.
  static NumberLook of(int id, std::string_view code);
  Cell cell(double number, bool from_1904) const;
};

/// The number that Excel keeps for a local time. There is none before its first day.
std::optional<double> serial_of(int64_t local_millis, bool from_1904);

struct CellPlace {
  int64_t row = 0;
  int column = 0;

  /// Takes "B3" and "$B$3".
  static std::optional<CellPlace> parse(std::string_view text);
  std::string name() const;
};

/// "A" for 0.
std::string column_name(int column);

}  // namespace decant::files
