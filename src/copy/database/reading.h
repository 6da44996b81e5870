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

/// Conditions that cut a large PostgreSQL table by its pages, and leave both ends open. They hold
/// each row once whatever its keys are, but only within one snapshot.
Names page_ranges(db::Database& database, const db::TableName& table, int most, size_t batch_rows);

}  // namespace decant::copy
