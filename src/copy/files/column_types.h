#pragma once

#include "copy/endpoint.h"
#include "files/table/stored_type.h"

// Between a copy's columns and the types that files store.

namespace decant::copy {

files::StoredType stored_type(const db::ColumnInfo& column, std::optional<db::Product> product);
std::vector<files::StoredType> stored_types(const TableShape& shape);
/// With its native type in PostgreSQL's words.
db::ColumnInfo column_of(const files::StoredColumn& stored);
/// The columns that `--type NAME=TYPE` asks for. Throws "unknown_type".
std::vector<db::ColumnInfo> chosen_columns(const CsvSettings& settings);

constexpr size_t kAbsent = static_cast<size_t>(-1);
/// Where each wanted name is among those present: spelled the same, or else in another letter case.
std::vector<size_t> places_among(const std::vector<std::string>& wanted,
                                 const std::vector<std::string>& present);
/// The same, but throws "unknown_column" for one that is absent.
std::vector<size_t> required_places(const std::vector<std::string>& wanted,
                                    const TableShape& shape);

/// The same columns in PostgreSQL's words.
TableShape without_product(TableShape shape);
/// A shape for the rows of both: the first one's columns, widened, and then the others. Where no
/// type holds both, the first stays if values can be tried one by one, and otherwise it throws.
TableShape joined(const TableShape& first, const TableShape& second);

/// The values in another type. It refuses one that would change.
Column fitted(const Column& values, files::StoredType from, files::StoredType to,
              const files::Refusal& refuse);

}  // namespace decant::copy
