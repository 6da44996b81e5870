#pragma once

#include "db/address.h"
#include "db/sql_text.h"
#include "values/schema.h"

namespace decant::db {

/// What all databases' types come down to, much as in JDBC.
enum class SqlKind {
  Text,
  TinyInt,
  SmallInt,
  Int,
  BigInt,
  UnsignedBigInt,
  Decimal,
  Float,
  Boolean,
  Binary,
  Date,
  Time,
  Timestamp,
  Other,
};

/// Kettle's length for text without a limit.
constexpr int kUnlimitedLength = 2'147'483'647;

/// A column as its server describes it, with the sizes that the JDBC driver would report.
struct ColumnType {
  std::string name;
  SqlKind kind = SqlKind::Other;
  int precision = 0;  ///< Digits, or characters. 0 where none was declared.
  int scale = 0;
  std::string native_type;
};

/// The precision and scale in a type such as "decimal(10,2)".
ColumnType with_declared_sizes(std::string_view declaration);

/// The field that Kettle would make of a column or, without `kettle`, one that holds every value.
Field field_of(const ColumnType& column, const Address& address, const Conventions& conventions);

/// A name that is repeated or missing is replaced, as in Kettle.
SchemaPtr schema_of(const std::vector<ColumnType>& columns, const Address& address,
                    const Conventions& conventions);

/// Turns what a server sends for one column into a field's values. Throws "bad_value" rather than
/// change one.
class CellReader {
 public:
  /// Times without an offset are in `zone`.
  CellReader(const Field& field, SqlKind kind, Zone zone, const Conventions& conventions);

  void append_text(std::string_view text, ColumnBuilder& column) const;
  void append_wall_time(Timestamp wall, ColumnBuilder& column) const;
  /// `what` goes on from the value: "is not a date".
  Error bad_value(std::string_view text, std::string_view what) const;

 private:
  std::string field_;
  Zone zone_;
  bool keeps_wall_time_;
};

}  // namespace decant::db
