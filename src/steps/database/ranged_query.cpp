#include "steps/database/ranged_query.h"

#include <algorithm>

#include "db/address_wire.h"
#include "db/rows/table_ranges.h"
#include "db/session.h"
#include "files/regex.h"

namespace decant {
namespace {

struct Range {
  db::Address address;
  std::string snapshot;
  std::string table;
  std::string sql;
};

void transfer(Wire& wire, Range& range) {
  wire(range.address, range.snapshot, range.table, range.sql);
}

struct PlainQuery {
  /// Up to the condition.
  std::string select;
  std::string table;
  std::string condition;
};

/// These could make a row depend on others, or on the moment at which it is read.
bool is_beyond_a_filter(std::string_view word) {
  constexpr std::string_view kWords[] = {
      "select", "table", "values",    "with",   "order", "group",    "having", "window", "limit",
      "offset", "fetch", "intersect", "except", "union", "distinct", "for",    "into",   "only"};
  return std::ranges::find(kWords, word) != std::end(kWords) || word.starts_with("current_") ||
         word.starts_with("localtime");
}

std::optional<PlainQuery> as_plain_query(const DatabaseUse& use, const db::Dialect& dialect) {
  if (!use.table.empty()) {
    const std::string table = dialect.table(use.schema, use.table).sql;
    return PlainQuery{"SELECT * FROM " + table, table};
  }
  const std::vector<std::string> statements = dialect.split_script(use.sql);
  if (statements.size() != 1) return std::nullopt;
  const std::string& sql = statements[0];
  const std::vector<std::string> words = dialect.words(sql);
  if (words.empty() || std::any_of(words.begin() + 1, words.end(), is_beyond_a_filter)) return {};

  static const files::Regex shape(
      R"((?is)\s*(select\s(?:[\w\s.,*]|"[^"]*")*?\sfrom\s+((?:\w+|"[^"]+")(?:\.(?:\w+|"[^"]+"))?))"
      R"((?:\s+(?:as\s+)?(?!where\b)\w+)?)(?:\s+where\b(.*))?\s*)");
  // A function may give other values each time, and so may a time that is spelt as a word.
  static const files::Regex moving(
      R"((?is).*(?:(?:\b(?!(?:where|and|or|not|in)\b)\w+|")\s*\(|'\s*(?:now|today|tomorrow|yesterday)).*)");
  files::Regex::Groups groups;
  if (moving.matches(sql) || !shape.matches(sql, groups)) return std::nullopt;
  return PlainQuery{std::string(*groups[1]), std::string(*groups[2]),
                    std::string(groups[3].value_or(""))};
}

std::string hindrance(const DatabaseUse& use, const Scope& scope) {
  const db::Address address = scope.address(use.connection);
  if (address.driver != db::Driver::PostgreSql || address.product != db::Product::PostgreSql) {
    return "only PostgreSQL lets several readers share a snapshot";
  }
  if (!trim(address.sql_on_connect).empty()) return "its connection runs SQL of its own first";
  if (as_plain_query(use, db::Dialect(address))) return {};
  return "its query does more than pick columns and rows of one table";
}

/// An index, or a table's partitions, would give the rows another order, which steps may rely on.
bool follows_the_pages(db::Database& database, const std::string& sql) {
  db::keep_row_order(database);
  return db::texts_of(*database.query("EXPLAIN " + sql)).at(0).at(0).starts_with("Seq Scan");
}

std::vector<std::string> cut(const DatabaseUse& use, StepContext& context,
                             const Portions& portions) {
  Range range{context.address(use.connection)};
  const PlainQuery query = *as_plain_query(use, db::Dialect(range.address));
  const std::shared_ptr<db::Database> holder =
      db::connect(range.address, {context.conventions(), context.batch_rows(), context.stop()});
  holder->execute("SET idle_in_transaction_session_timeout = 0");
  range.table = query.table;
  range.snapshot = db::export_snapshot(*holder);
  // A task may be run again at any time, when its executor is lost.
  context.share_in_run("the snapshot of " + context.name(), holder);

  range.sql = query.select + (query.condition.empty() ? "" : " WHERE " + query.condition);
  const auto count_for = [&](uint64_t bytes) { return portions.count_for(bytes); };
  const auto pages = follows_the_pages(*holder, range.sql)
                         ? db::page_ranges(*holder, {query.table}, count_for)
                         : std::vector<std::string>();
  if (pages.empty()) return {to_wire(range)};
  std::vector<std::string> parts;
  for (const std::string& some : pages) {
    range.sql = message("{} WHERE {}", query.select, some);
    if (!query.condition.empty()) range.sql += message(" AND ({}\n)", query.condition);
    parts.push_back(to_wire(range));
  }
  return parts;
}

void read(const Range& range, StepContext& context) {
  const auto database =
      db::connect(range.address, {context.conventions(), context.batch_rows(), context.stop()});
  db::keep_row_order(*database);
  db::enter_snapshot(*database, range.snapshot);
  auto reader = database->query(range.sql);
  std::vector<Field> fields = reader->schema()->fields();
  for (Field& field : fields) field.origin = context.name();
  const SchemaPtr schema = share(Schema(std::move(fields)));
  context.emit(Batch(schema));
  while (const std::optional<Batch> batch = reader->next()) {
    context.count({.input = batch->rows()});
    context.emit(batch->relabelled(schema));
  }
  reader.reset();
  db::refuse_if_rewritten(*database, {range.table}, range.table);
}

}  // namespace

Partitioning in_page_ranges(const std::function<DatabaseUse(const Scope&)>& use_of) {
  return {
      .kind = Partitioning::Kind::Reads,
      .hindrance = [use_of](const Scope& scope) { return hindrance(use_of(scope), scope); },
      .cut = [use_of](StepContext& context, const Portions& portions,
                      int /*attempt*/) { return cut(use_of(context), context, portions); },
      .read_part =
          [](BindContext& /*context*/, const std::string& part) {
            return produce(nullptr, [range = from_wire<Range>(part)](StepContext& context) {
              read(range, context);
            });
          },
  };
}

}  // namespace decant
