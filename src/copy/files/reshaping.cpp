#include "copy/files/reshaping.h"

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/data_file.h"

namespace decant::copy {

Reshaping::Reshaping(const TableShape& from, const TableShape& to)
    : schema_(to.schema()),
      from_(stored_types(from)),
      to_(stored_types(to)),
      places_(places_among(schema_->names(), names_of(from.columns))) {}

Batch Reshaping::applied(const Batch& batch, uint64_t rows_before) const {
  std::vector<Column> columns;
  for (size_t index = 0; index < places_.size(); ++index) {
    const size_t place = places_[index];
    columns.push_back(place == kAbsent
                          ? Column::nulls(to_[index].type(), batch.rows())
                          : fitted(batch.column(place), from_[place], to_[index],
                                   files::refusal_by_row((*schema_)[index].name, rows_before)));
  }
  return {schema_, std::move(columns), batch.rows()};
}

}  // namespace decant::copy
