#include <algorithm>
#include <atomic>

#include "copy/database/row_label.h"
#include "copy/database/row_sink.h"
#include "db/rows/attempt.h"

namespace decant::copy {
namespace {

using db::Product;

/// Characters of a key that the stage's index holds on MySQL, and the most columns that it has.
constexpr int64_t kIndexedPrefix = 100;
constexpr size_t kMostIndexedColumns = 6;

/// A temporary table `s` whose columns c0, c1... have the types of the target `t`, and whose
/// column n numbers the rows.
class Stage {
 public:
  Stage(db::Database& database, Destination table)
      : database_(database), table_(std::move(table)), product_(product_of(database)) {
    static std::atomic<uint64_t> made = 0;
    name_ = message("decant_stage_{}", ++made);
    db::LoadOptions options{.table = {name_}};
    Names selected;
    for (size_t i = 0; i < table_.routes.size(); ++i) {
      options.columns.push_back(message("c{}", i));
      selected.push_back(message("{} AS c{}", in_target(i), i));
      if (table_.routes[i].is_key) keys_.push_back(i);
    }
    options.columns.emplace_back("n");
    const bool mysql = product_ == Product::MySql;
    database.execute(
        message("CREATE TEMPORARY TABLE {} {} SELECT {}, {} AS n FROM {} t WHERE 1 = 0", name_,
                mysql ? mysql_definition() : "AS", join(selected, ", "),
                mysql ? "0" : "CAST(0 AS bigint)", target()));
    std::vector<Field> fields = table_.schema()->fields();
    fields.push_back({"n", Type::Integer});
    schema_ = share(Schema(std::move(fields)));
    loader_ = database.load(options, schema_);
  }

  const std::string& name() const { return name_; }
  std::string target() const { return table_.place.sql(database_).sql; }
  const Destination& table() const { return table_; }
  int64_t rows() const { return rows_; }
  std::string in_target(size_t index) const {
    return "t." + database_.dialect().quote(table_.routes[index].name);
  }

  void add(const Batch& batch) {
    ColumnBuilder numbers(Type::Integer, batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) numbers.append_integer(rows_++);
    for (const size_t key : keys_) has_null_keys_ |= batch.stored()[key].may_have_nulls();
    const Column number = numbers.finish();
    reworded([&] { loader_->write(batch.extended(schema_, {&number, 1})); });
  }

  void close() {
    reworded([&] { loader_->flush(); });
    loader_.reset();
    if (keys_.empty()) return;
    if (product_ == Product::PostgreSql) {
      database_.execute(message("ANALYZE {} ({}, n)", name_, key_list()));
    } else if (product_ == Product::Sqlite) {
      database_.execute(message("CREATE INDEX {0}_keys ON {0} ({1})", name_, key_list()));
    }
  }

  void drop() {
    database_.execute((product_ == Product::MySql ? "DROP TEMPORARY TABLE " : "DROP TABLE ") +
                      name_);
  }

  /// Which staged rows, and how they find their own in the target.
  struct Matching {
    std::string rows;
    std::string condition;
  };

  /// Keys with a NULL go apart, because no index or hash helps a condition that finds those equal.
  std::vector<Matching> matchings() const {
    Names present;
    Names equal;
    Names equal_or_null;
    for (const size_t key : keys_) {
      const std::string staged = message("s.c{}", key);
      std::string same = in_target(key) + " = " + staged;
      if (table_.routes[key].needs_exact_match) {
        same += " AND " + exactly(key, in_target(key)) + " = " + exactly(key, staged);
      }
      present.push_back(staged + " IS NOT NULL");
      equal_or_null.push_back(
          message("({} OR {} IS NULL AND {} IS NULL)", same, in_target(key), staged));
      equal.push_back(std::move(same));
    }
    if (!has_null_keys_) return {{"1 = 1", join(equal, " AND ")}};
    return {{join(present, " AND "), join(equal, " AND ")},
            {"NOT (" + join(present, " AND ") + ")", join(equal_or_null, " AND ")}};
  }

  void refuse_repeated_keys() {
    Names groups;
    for (const size_t key : keys_) groups.push_back(exactly(key, message("c{}", key)));
    const std::vector<Names> repeated = ask_rows(
        database_, message("SELECT MIN(n), MAX(n) FROM {} GROUP BY {} HAVING COUNT(*) > 1 LIMIT 1",
                           name_, join(groups, ", ")));
    if (repeated.empty()) return;
    throw Error("repeated_key", "table {}: {} has the same key as row {}", table_.label,
                label(parse_integer(repeated[0][1]).value_or(0)),
                with_commas(parse_integer(repeated[0][0]).value_or(0) + 1))
        .help("a merge would keep only one of them; name keys that tell all rows apart");
  }

  std::string label(int64_t row) {
    if (keys_.empty()) return row_label(row, "");
    const std::optional<Batch> found =
        database_.query(message("SELECT {} FROM {} WHERE n = {}", key_list(), name_, row))->next();
    return row_label(row, found ? key_label(table_.keys().columns(), found->stored(), 0) : "");
  }

 private:
  std::string key_list() const {
    Names columns;
    for (const size_t key : keys_) columns.push_back(message("c{}", key));
    return join(columns, ", ");
  }

  std::string exactly(size_t index, const std::string& column) const {
    if (!table_.routes[index].needs_exact_match) return column;
    if (product_ == Product::MySql) return "CAST(" + column + " AS BINARY)";
    return column + (product_ == Product::Sqlite ? " COLLATE BINARY" : "::text COLLATE \"C\"");
  }

  /// MySQL's UPDATE has no hash join, and the target may have no index on the keys.
  std::string mysql_definition() const {
    Names indexed;
    for (const size_t key : keys_) {
      const SqlType& type = table_.routes[key].fitting.target();
      const bool is_sized = type.family == Family::Text || type.family == Family::Binary;
      if (type.family == Family::Json || (is_sized && type.size <= 0)) continue;
      if (indexed.size() == kMostIndexedColumns) break;
      const bool is_long = is_sized && type.size > kIndexedPrefix;
      indexed.push_back(is_long ? message("c{}({})", key, kIndexedPrefix) : message("c{}", key));
    }
    return message("(n bigint{}) ENGINE=InnoDB",
                   indexed.empty() ? "" : ", KEY (" + join(indexed, ", ") + ")");
  }

  /// Has a refusal speak of the target's table and columns.
  void reworded(const std::function<void()>& load) const {
    try {
      load();
    } catch (const Error& error) {
      Diagnostic why = error.diagnostic();
      why.message = replace_all(why.message, name_, table_.label);
      for (size_t i = 0; i < table_.routes.size(); ++i) {
        const std::string staged = message("c{}", i);
        const std::string& column = table_.routes[i].name;
        if (why.field == staged) why.field = column;
        why.message =
            replace_all(why.message, "column '" + staged + "'", "column '" + column + "'");
        why.message = replace_all(why.message, "column " + staged + " ",
                                  "column " + quoted_value(column) + " ");
      }
      throw Error(std::move(why));
    }
  }

  db::Database& database_;
  Destination table_;
  Product product_;
  std::string name_;
  std::vector<size_t> keys_;
  SchemaPtr schema_;
  std::unique_ptr<db::Loader> loader_;
  int64_t rows_ = 0;
  bool has_null_keys_ = false;
};

class StagedSink final : public RowSink {
 public:
  StagedSink(db::Database& database, const Destination& table, bool merges, DropWatch* watch)
      : database_(database),
        product_(product_of(database)),
        stage_(database, table),
        merges_(merges),
        watch_(watch) {}

  void write(const Batch& batch) override { stage_.add(batch); }

  void finish() override {
    stage_.close();
    if (merges_) stage_.refuse_repeated_keys();
    // MySQL checks each row as it goes, and the others each statement at its end.
    const bool checks_later = product_ == Product::MySql && stage_.table().refers_to_itself();
    if (checks_later) database_.execute("SET foreign_key_checks = 0");
    if (const auto refusal = db::attempt(database_, [&] { move_rows(0, stage_.rows()); })) {
      throw located(*refusal);
    }
    if (checks_later) {
      database_.execute("SET foreign_key_checks = 1");
      for (const ForeignKey& key : stage_.table().foreign_keys) refuse_orphans(key);
    }
    stage_.drop();
  }

 private:
  void move_rows(int64_t first, int64_t end) {
    const bool all = first == 0 && end == stage_.rows();
    const std::string range = all ? "1 = 1" : message("s.n >= {} AND s.n < {}", first, end);
    if (!merges_) return insert(range);
    for (const auto& [rows, condition] : stage_.matchings()) {
      const std::string chosen = range + " AND " + rows;
      // A changed row may give up a unique value that a new one takes, or refer to a new one.
      const bool inserts_first = stage_.table().refers_to_itself();
      if (!inserts_first) update(chosen + " AND " + condition);
      insert(chosen + " AND " + lacking(chosen, condition));
      if (inserts_first) update(chosen + " AND " + condition);
    }
  }

  std::string lacking(const std::string& chosen, const std::string& condition) const {
    // Without an index, SQLite would scan the target once for each row of NOT EXISTS.
    if (product_ == Product::Sqlite) {
      return message("s.n NOT IN (SELECT s.n FROM {} s, {} t WHERE {} AND {})", stage_.name(),
                     stage_.target(), chosen, condition);
    }
    return message("NOT EXISTS (SELECT 1 FROM {} t WHERE {})", stage_.target(), condition);
  }

  void insert(const std::string& condition) {
    const std::vector<ColumnRoute>& routes = stage_.table().routes;
    Names values;
    for (size_t i = 0; i < routes.size(); ++i) values.push_back(message("s.c{}", i));
    const bool overrides = std::ranges::any_of(routes, &ColumnRoute::is_identity);
    const std::string rows = message("{} s WHERE {}", stage_.name(), condition);
    execute(DropWatch::Write::Insert, rows,
            message("INSERT INTO {} ({}){} SELECT {} FROM {}", stage_.target(),
                    quoted_list(database_, stage_.table().columns()),
                    overrides ? " OVERRIDING SYSTEM VALUE" : "", join(values, ", "), rows));
  }

  void update(std::string condition) {
    const std::vector<ColumnRoute>& routes = stage_.table().routes;
    const bool mysql = product_ == Product::MySql;
    Names assignments;
    Names before;
    Names after;
    for (size_t i = 0; i < routes.size(); ++i) {
      // A key that both ends compare loosely may have changed its case.
      const bool may_change = mysql && routes[i].fitting.type() == Type::String;
      if (routes[i].is_key && (!may_change || routes[i].needs_exact_match)) continue;
      before.push_back(stage_.in_target(i));
      after.push_back(message("s.c{}", i));
      assignments.push_back((mysql ? before.back() : database_.dialect().quote(routes[i].name)) +
                            " = " + after.back());
    }
    if (assignments.empty()) return;
    // PostgreSQL would write even a row that stays as it is. Not all of its types can be compared.
    if (product_ == Product::PostgreSql) {
      condition += message(" AND ROW({})::text COLLATE \"C\" <> ROW({})::text", join(before, ", "),
                           join(after, ", "));
    }
    const std::string set = join(assignments, ", ");
    const std::string both = message("{} t, {} s", stage_.target(), stage_.name());
    execute(DropWatch::Write::Update, both + " WHERE " + condition,
            mysql ? message("UPDATE {} SET {} WHERE {}", both, set, condition)
                  : message("UPDATE {} AS t SET {} FROM {} s WHERE {}", stage_.target(), set,
                            stage_.name(), condition));
  }

  /// `rows` is what follows FROM in a query of the rows that the statement is to write.
  void execute(DropWatch::Write kind, const std::string& rows, const std::string& statement) {
    if (watch_ == nullptr) {
      database_.execute(statement);
      return;
    }
    const std::string count = ask(database_, "SELECT COUNT(DISTINCT s.n) FROM " + rows);
    watch_->begin(kind);
    watch_->end(parse_integer(count).value(), database_.execute(statement));
  }

  /// Halves the rows until one that the server refuses is left.
  Error located(Error refusal) {
    if (!db::blames_the_row(refusal)) return refusal;
    std::string row = "a row";
    // There, part of the rows may be refused for lack of the others.
    if (!stage_.table().refers_to_itself()) {
      int64_t first = 0;
      for (int64_t end = stage_.rows(); end - first > 1;) {
        const int64_t middle = first + (end - first) / 2;
        (db::attempt(database_, [&] { move_rows(first, middle); }) ? end : first) = middle;
      }
      if (const auto own = db::attempt(database_, [&] { move_rows(first, first + 1); })) {
        refusal = *own;
        row = stage_.label(first);
      }
    }
    Diagnostic why = refusal.diagnostic();
    why.message = message("table {} refused {}: {}", stage_.table().label, row, why.message);
    return Error(std::move(why));
  }

  void refuse_orphans(const ForeignKey& key) {
    const db::Dialect& dialect = database_.dialect();
    Names values;
    Names present;
    Names equal;
    for (size_t i = 0; i < key.columns.size(); ++i) {
      values.push_back("c." + dialect.quote(key.columns[i]));
      present.push_back(values.back() + " IS NOT NULL");
      equal.push_back(values.back() + " = p." + dialect.quote(key.parent_columns[i]));
    }
    const std::optional<Batch> orphan =
        database_
            .query(message("SELECT {} FROM {} c WHERE {} AND NOT EXISTS (SELECT 1 FROM {} p WHERE "
                           "{} LOCK IN SHARE MODE) LIMIT 1",
                           join(values, ", "), stage_.target(), join(present, " AND "),
                           key.parent.sql(database_).sql, join(equal, " AND ")))
            ->next();
    if (!orphan) return;
    throw Error("row_refused",
                "table {} refused the row with {}: its foreign key finds no row in {}",
                stage_.table().label, key_label(key.columns, orphan->stored(), 0), key.parent.name);
  }

  db::Database& database_;
  Product product_;
  Stage stage_;
  bool merges_;
  DropWatch* watch_;
};

}  // namespace

std::unique_ptr<RowSink> staged_sink(db::Database& database, const Destination& table, bool merges,
                                     DropWatch* watch) {
  return std::make_unique<StagedSink>(database, table, merges, watch);
}

void delete_staged(db::Database& database, const Destination& keys, const Batch& batch) {
  Stage stage(database, keys);
  stage.add(batch);
  stage.close();
  for (const auto& [rows, condition] : stage.matchings()) {
    const std::string where = rows + " AND " + condition;
    if (product_of(database) == Product::MySql) {
      database.execute(
          message("DELETE t FROM {} t, {} s WHERE {}", stage.target(), stage.name(), where));
    } else {
      database.execute(message("DELETE FROM {} AS t WHERE EXISTS (SELECT 1 FROM {} s WHERE {})",
                               stage.target(), stage.name(), where));
    }
  }
  stage.drop();
}

}  // namespace decant::copy
