#include "copy/endpoint.h"

#include "copy/spread_part.h"

namespace decant::copy {

std::unique_ptr<RemoteReading> Source::remote_reading(
    const TableSpec& /*table*/, const TableShape& /*shape*/, const std::string& /*condition*/,
    const std::function<size_t(uint64_t)>& /*count_for*/) {
  return nullptr;
}

SchemaPtr TableShape::schema() const {
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (const db::ColumnInfo& column : columns) {
    fields.push_back(column.field);
    fields.back().name = column.name;
  }
  return share(Schema(std::move(fields)));
}

// NOLINTBEGIN(performance-unnecessary-value-param): overrides keep the token
std::vector<std::unique_ptr<TableWriter>> Target::open_together(const std::vector<Load>& /*loads*/,
                                                                std::stop_token /*stop*/) {
  throw std::logic_error("a target without foreign keys ties no loads together");
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace decant::copy
