#include "steps/database/command.h"

#include <algorithm>

#include "db/rows/attempt.h"
#include "db/written_passwords.h"
#include "steps/rows/new_fields.h"

namespace decant {

using db::StatementKind;

Command::Command(const db::Database& database, std::string sql, bool single, SchemaPtr parameters)
    : sql_(std::move(sql)),
      kind_(db::kind_of(database.dialect(), sql_)),
      counts_rows_(kind_ == StatementKind::Select && !single),
      parameters_(std::move(parameters)) {}

void Command::run(db::Database& database, const Batch& arguments, size_t row, Counts& counts) try {
  if (parameters_ && !prepared_) prepared_ = database.prepare(sql_, parameters_);
  if (counts_rows_) {
    const auto reader = prepared_ ? prepared_->query(arguments, row) : database.query(sql_);
    while (const std::optional<Batch> batch = reader->next()) counts.read += batch->rows();
    return;
  }
  const int64_t result = prepared_ ? prepared_->execute(arguments, row) : database.execute(sql_);
  const uint64_t changed = std::max<int64_t>(result, 0);
  if (kind_ == StatementKind::Insert) counts.output += changed;
  if (kind_ == StatementKind::Update) counts.updated += changed;
  if (kind_ == StatementKind::Delete) counts.deleted += changed;
} catch (Error& error) {
  if (parameters_) db::hide_passwords(error, sql_);
  throw;
}

std::optional<Rejection> Command::attempt(Turn& turn, const Batch& arguments, size_t row,
                                          bool go_on, Counts& counts) {
  Rejections failed;
  const auto once = [&] {
    failed = db::attempt_rows(
        turn.database(), 1, go_on, [&](size_t) { run(turn.database(), arguments, row, counts); },
        [](const Error& error) { return error.code() != "connection"; });
  };
  if (db::only_touches_rows(kind_)) {
    once();
  } else {
    turn.outside_if_needed(sql_, once);
  }
  if (failed.empty()) return std::nullopt;
  failed.front().row = row;
  return std::move(failed.front());
}

std::vector<Command> commands_of(const db::Database& database, const std::string& script,
                                 bool single, const SchemaPtr& parameters) {
  std::vector<std::string> statements = database.dialect().split_script(script);
  if (single && !statements.empty()) statements = {std::string(trim(script))};
  std::vector<Command> commands;
  commands.reserve(statements.size());
  for (std::string& sql : statements) {
    commands.emplace_back(database, std::move(sql), single, parameters);
  }
  return commands;
}

void declare_count_fields(CountOptions& counts, Options& options) {
  options.text(counts.updated_field, "updated_field")
      .injected("UPDATE_STATS_FIELD")
      .xml("update_field")
      .help("A new field that counts the rows of UPDATE statements.");
  options.text(counts.inserted_field, "inserted_field")
      .injected("INSERT_STATS_FIELD")
      .xml("insert_field")
      .help("The same for INSERT.");
  options.text(counts.deleted_field, "deleted_field")
      .injected("DELETE_STATS_FIELD")
      .xml("delete_field")
      .help("The same for DELETE.");
  options.text(counts.read_field, "read_field")
      .injected("READ_STATS_FIELD")
      .help("The same for SELECT, except in a single statement.");
}

CountFields::CountFields(const CountOptions& options, Schema output, const Scope& scope) {
  const std::pair<std::string, uint64_t Counts::*> all[] = {
      {options.updated_field, &Counts::updated},
      {options.inserted_field, &Counts::output},
      {options.deleted_field, &Counts::deleted},
      {options.read_field, &Counts::read}};
  for (const auto& [name, member] : all) {
    if (name.empty()) continue;
    Field field = new_field(name, Type::Integer, scope);
    field.format.length = 10;
    output.add(std::move(field));
    members_.push_back(member);
  }
  output_ = share(std::move(output));
}

Batch CountFields::added_to(const Batch& batch, std::span<const Counts> counts) const {
  std::vector<Column> columns;
  for (const auto member : members_) {
    ColumnBuilder column(Type::Integer, counts.size());
    for (const Counts& each : counts) column.append_integer(static_cast<int64_t>(each.*member));
    columns.push_back(column.finish());
  }
  return batch.extended(output_, columns);
}

}  // namespace decant
