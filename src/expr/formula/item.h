#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "expr/formula/number.h"
#include "values/date_pattern.h"
#include "values/field.h"
#include "values/number_pattern.h"

namespace decant::expr::formula {

constexpr int64_t kMillisPerDay = kSecondsPerDay * 1000;
constexpr int64_t kNanosPerMilli = 1'000'000;

/// A value within a formula, whose type is known only once it is there.
struct Item {
  enum class Kind {
    Missing,  ///< A NULL field, or NA(). Most functions pass it on.
    Omitted,  ///< An argument that was left out.
    Text,
    Exact,
    Real,
    Logical,
    DateTime,
    Date,
    Time,
    Bytes,
    Array,
  };

  static Item of_text(std::string text) { return {.kind = Kind::Text, .text = std::move(text)}; }
  static Item of_number(Number number) {
    return {.kind = Kind::Exact, .number = std::move(number)};
  }
  static Item of_integer(int64_t integer) { return of_number(Number(integer)); }
  static Item of_logical(bool flag) { return {.kind = Kind::Logical, .integer = flag ? 1 : 0}; }
  static Item of_time(int64_t millis, Kind kind) { return {.kind = kind, .integer = millis}; }
  static Item of_instant(Timestamp at) {
    return {.kind = Kind::DateTime, .integer = at.millis(), .nanos = at.nanos % kNanosPerMilli};
  }
  static Item of_array(std::vector<Item> items);

  bool is_absent() const { return kind <= Kind::Omitted; }
  bool is_number() const { return kind == Kind::Exact || kind == Kind::Real; }
  bool is_time() const { return kind >= Kind::DateTime && kind <= Kind::Time; }
  Timestamp instant() const;

  Kind kind = Kind::Missing;
  /// Kettle tells LibFormula nothing of a field's type, and it converts such values by other rules.
  bool untyped = false;
  /// Milliseconds since 1970, or 0 and 1.
  int64_t integer = 0;
  /// Past that millisecond.
  int64_t nanos = 0;
  double real = 0;
  Number number;
  std::string text;
  /// Flat.
  std::shared_ptr<const std::vector<Item>> items;
};

/// Since 1970 on the local clock.
struct LocalTime {
  int64_t millis = 0;
  int64_t nanos = 0;
};

/// Converts and compares items by a run's conventions. What does not convert throws "bad_value".
class Rules {
 public:
  explicit Rules(const Conventions& conventions);

  const Conventions& conventions() const { return conventions_; }
  bool kettle() const { return conventions_.kettle; }
  /// For a formula that reads a Timestamp. Otherwise a count of days is rounded to the millisecond,
  /// which hides the error of a double.
  void count_nanoseconds() { counts_nanoseconds_ = !kettle(); }

  std::string text(const Item& item) const;
  /// Java's `toString`.
  std::string java_text(const Item& item) const;
  /// A time counts days, and a text may spell a number or a date.
  std::optional<Number> try_number(const Item& item) const;
  Number number(const Item& item) const;
  bool logical(const Item& item) const;
  LocalTime local_time(const Item& item) const;
  /// Cut to its day or to its time of day, as the kind says.
  Item time_at(LocalTime time, Item::Kind kind) const;

  bool equal(const Item& left, const Item& right) const;
  int compare(const Item& left, const Item& right) const;

 private:
  Number days_of(LocalTime time) const;
  std::optional<Number> read_number(std::string_view text) const;
  std::optional<int> compare_as_numbers(const Item& left, const Item& right) const;

  Conventions conventions_;
  bool counts_nanoseconds_ = false;
  Zone zone_;
  /// The day, counted from 1970, that has the number 0.
  int64_t day_zero_;
  DatePattern java_date_;
  /// For DateTime, Date and Time.
  std::vector<DatePattern> printed_dates_;
  std::vector<DatePattern> read_dates_;
  std::vector<NumberPattern> read_numbers_;
};

}  // namespace decant::expr::formula
