#include "copy/next_append.h"

#include "copy/table_copy.h"
#include "state/row_hash.h"

namespace decant::copy {
namespace {

Error not_as_copied() {
  return Error("position_mismatch",
               "this table is appended to incrementally, with another cursor, filter or columns")
      .note("a repair could insert rows that the next run delivers again")
      .help("give the options of that copy or, if no such run will follow, --mode merge");
}

std::string cursor_of(const state::Position& position, const TableShape& shape) {
  for (const db::ColumnInfo& column : shape.columns) {
    if (state::hash_bytes(to_lower(column.name)) == position.cursor) return column.name;
  }
  throw not_as_copied();
}

void rehearse(CopyPlan& plan, TableSpec table, const TableShape& shape, const std::string& position,
              const Receiver& receive, const std::stop_token& stop) {
  if (!position.empty()) {
    if (table.cursor.empty()) table.cursor = cursor_of(state::Position::parse(position), shape);
    table.mode = Mode::Append;
  }
  state::IncrementalSource source = incremental_source(plan, table, shape);
  if (source.merges) return;
  try {
    state::IncrementalRead read(std::move(source), position, table.last_value);
    const std::shared_ptr<db::Database> database = plan.source->connect(false);
    read.find_top(*database);
    read.settle(*database, state::find_horizon(*database, false, stop));
    read.read(*database, receive);
  } catch (const Error& error) {
    if (error.code() == "position_mismatch") throw not_as_copied();
    throw;
  }
}

}  // namespace

Part next_append(CopyPlan& plan, const TableSpec& table, const TableShape& shape) {
  const bool is_copied_whole = table.mode == Mode::Replace && table.cursor.empty();
  const bool may_append =
      plan.source->address() != nullptr && table.mode != Mode::Merge && !is_copied_whole;
  const std::string position = may_append ? stored_position(plan, table).text : "";
  const bool appends = position.empty()
                           ? may_append && !table.cursor.empty() && !table.last_value.empty()
                           : !state::Position::parse(position).merges;
  return [&, position, appends](const Receiver& receive, const std::stop_token& stop) {
    if (appends) rehearse(plan, table, shape, position, receive, stop);
  };
}

}  // namespace decant::copy
