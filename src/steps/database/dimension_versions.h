#pragma once

#include "steps/database/keyed_writer.h"
#include "steps/database/technical_keys.h"
#include "values/conversion.h"

namespace decant {

/// What becomes of a dimension's column when a row's value differs, or what it records.
enum class DimensionChange {
  NewVersion,
  Overwrite,
  OverwriteAll,
  WrittenAt,
  InsertedAt,
  UpdatedAt,
  IsCurrent,
};

constexpr bool takes_a_field(DimensionChange change) {
  return change <= DimensionChange::OverwriteAll;
}

/// When a new row begins to be valid, and so when the version before it ends.
enum class VersionStart { Usual, Now, RunStart, Null, Field };

/// A Date for each row: from a field, or the same for all.
class RowDates {
 public:
  RowDates() = default;
  explicit RowDates(Timestamp fixed) : fixed_(fixed) {}
  RowDates(const Schema& input, size_t field, const Conventions& conventions);

  Column of(const Batch& rows) const;
  /// Throws "bad_value" for a NULL.
  Column required_of(const Batch& rows) const;

 private:
  Timestamp fixed_;
  size_t field_ = 0;
  std::optional<Converter> converter_;
};

struct DimensionPlan {
  struct Attribute {
    std::string column;
    DimensionChange change;
    size_t field = 0;
  };

  WriterSetting setting;
  TechnicalKey key;
  SchemaPtr output;
  std::vector<db::Key> keys;
  std::vector<Attribute> attributes;
  std::string version_column;
  std::string from_column;
  std::string to_column;
  RowDates dates;
  Timestamp earliest;
  Timestamp latest;
  VersionStart start = VersionStart::Usual;
  /// For RunStart and Field: where a new row begins, and where the one before it ends.
  RowDates starts;
  RowDates ends;

  /// The input's fields, and then the row's date.
  SchemaPtr dated_fields() const;
  /// The natural keys, and that the row's date is within the version's range.
  std::vector<db::Key> keys_and_range() const;
  /// What a lookup gives when it finds nothing.
  int64_t unknown_key(db::Product product) const;
};

/// Keeps a slowly changing dimension up to date, and adds each row's technical key.
std::unique_ptr<RowWriter> make_dimension_versions(Turn& turn, const DimensionPlan& plan);

}  // namespace decant
