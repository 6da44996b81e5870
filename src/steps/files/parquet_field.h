#pragma once

#include "base/wire.h"
#include "files/table/stored_type.h"
#include "options/options.h"
#include "values/batch.h"
#include "values/calendar.h"
#include "values/conversion.h"

namespace decant {

struct ParquetFieldOptions {
  enum class Stored {
    ByValues,
    Text,
    Boolean,
    Int32,
    Int64,
    Float,
    Double,
    Decimal,
    Date,
    Timestamp,
    Binary
  };

  std::string name;
  std::string column;
  Stored type = Stored::ByValues;
  int precision = 0;
  int scale = 0;
  bool nullable = true;
  std::string default_text;
};

void declare_parquet_field(ParquetFieldOptions& field, Options& options);

/// What the values of a field ask of the type of their column.
struct ValueTraits {
  size_t whole_digits = 0;
  size_t scale = 0;
  bool has_time = false;
  bool has_nanos = false;

  void add(const ValueTraits& more);
};

inline void transfer(Wire& wire, ValueTraits& traits) {
  wire(traits.whole_digits, traits.scale, traits.has_time, traits.has_nanos);
}

/// A field on its way into a Parquet file.
class ParquetField {
 public:
  ParquetField(const ParquetFieldOptions& options, const Field& field,
               const Conventions& conventions);

  /// Gives values the type that was asked for. All must pass here before `column` is called.
  Column convert(const Column& values);
  /// A type that holds them all.
  files::StoredColumn column() const;
  /// Converted values as that column takes them.
  Column stored(const Column& values) const;

  /// For files that must agree: those so far, without differences that seldom decide the type.
  ValueTraits deciding_traits() const;
  void make_room_for(const ValueTraits& others) { seen_.add(others); }

 private:
  Column rounded(const Column& values) const;
  void observe(const Column& values);

  ParquetFieldOptions options_;
  Type type_;
  bool kettle_;
  bool has_zone_;
  Converter converter_;
  Value default_;
  Zone zone_;
  ValueTraits seen_;
};

}  // namespace decant
