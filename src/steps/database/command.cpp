#include "steps/database/command.h"

#include <algorithm>

namespace decant {

using db::StatementKind;

Command::Command(const db::Database& database, std::string sql, bool single, SchemaPtr parameters)
    : sql_(std::move(sql)),
      kind_(db::kind_of(database.dialect(), sql_)),
      counts_rows_(kind_ == StatementKind::Select && !single),
      parameters_(std::move(parameters)) {}

void Command::run(db::Database& database, const Batch& arguments, size_t row, Counts& counts) {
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

}  // namespace decant
