#pragma once

#include "copy/endpoint.h"
#include "sqoop/export_update.h"
#include "sqoop/row_origins.h"
#include "sqoop/tool.h"

namespace decant::sqoop {

/// How an export's records get into a table that is there.
struct ExportRules {
  db::TableName table;
  /// Among the fields. Without any, every record is inserted.
  std::vector<size_t> keys;
  Unmatched unmatched = Unmatched::Refuse;
  /// It must be empty, or is cleared. No row passes through it, since there is only one commit.
  std::optional<db::TableName> staging_table;
  bool clear_staging_table = false;
  /// Commits only if the table has grown by the number of records that were inserted.
  bool validate = false;
};

/// Takes one load, in one transaction. What it is given must outlive it.
std::unique_ptr<copy::Target> export_target(db::Database& database, const ExportRules& rules,
                                            const RowOrigins& origins, const Session& session);

}  // namespace decant::sqoop
