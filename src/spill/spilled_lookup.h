#pragma once

#include "spill/sorter.h"

namespace decant {

/// Looks rows up in a table that outgrows memory. It sorts the keys of both together, and then what
/// it found back into the order of the rows. Keys are as a Sorter's.
class SpilledLookup {
 public:
  using Receiver = std::function<void(const Batch& rows, const Batch& values)>;

  /// `values` are the table's fields.
  SpilledLookup(const SpillSettings& settings, SchemaPtr values);

  /// Of equal keys the last counts.
  void add_to_table(const Batch& values, const Column& keys);
  /// Once the table is whole.
  void add_rows(const Batch& rows, const Column& keys);

  /// Ends the rows. Those without a match get the one row of `defaults`, and make it return false.
  bool match(const Batch& defaults);
  /// After that, gives the rows as they came, beside their values.
  void drain(const Receiver& receive);

 private:
  Batch values_of(const Batch& entries) const;

  SchemaPtr values_;
  /// The values, and a row's number, which is NULL in an entry of the table.
  SchemaPtr entry_fields_;
  /// How the table's values are stored, so that lazy text stays text.
  std::vector<Type> stored_types_;
  Sorter by_key_;
  Sorter by_row_;
  SpillFile rows_;
  int64_t row_count_ = 0;
};

}  // namespace decant
