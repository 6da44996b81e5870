#pragma once

#include "copy/database/catalog.h"
#include "copy/endpoint.h"

namespace decant::copy {

/// One statement that reads some of a table's rows.
struct Reading {
  std::string label;
  std::optional<db::TableName> table;
  TableShape shape;
  std::string sql;
};

/// The batches have the shape's types; a column that comes as text is parsed into its own.
void read_rows(db::Database& database, const Reading& reading, const Receiver& receive);

}  // namespace decant::copy
