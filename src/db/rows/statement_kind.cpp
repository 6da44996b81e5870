#include "db/rows/statement_kind.h"

#include <algorithm>

namespace decant::db {

StatementKind kind_of(const Dialect& dialect, std::string_view statement) {
  const std::vector<std::string> words = dialect.words(statement);
  if (words.empty()) return StatementKind::Anything;
  const std::string& verb = words.front();
  if (verb == "select") return StatementKind::Select;
  if (verb == "insert") return StatementKind::Insert;
  if (verb == "update") return StatementKind::Update;
  if (verb == "delete") return StatementKind::Delete;
  const bool changes_rows = verb == "merge" || verb == "replace" || verb == "with";
  return changes_rows ? StatementKind::OtherRowChange : StatementKind::Anything;
}

bool ends_transaction(const Database& database, std::string_view statement) {
  const std::vector<std::string> words = database.dialect().words(statement);
  if (words.empty()) return false;
  if (words.front() == "commit") return true;
  const Product product = database.address().product;
  if (product != Product::MySql && product != Product::Oracle) return false;
  if (words.size() > 1 && words[1] == "temporary") return false;
  constexpr std::string_view kVerbs[] = {"alter", "analyze",  "create", "drop",   "grant",
                                         "lock",  "optimize", "rename", "revoke", "truncate"};
  return std::ranges::find(kVerbs, words.front()) != std::end(kVerbs);
}

}  // namespace decant::db
