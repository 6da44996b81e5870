#include <thread>

#include "scratch_database.h"

namespace decant::db {
namespace {

using enum Type;

/// What the Database interface promises, whatever is behind it.
class EveryDriver : public testing::TestWithParam<Driver> {
 protected:
  bool is(Driver driver) const { return GetParam() == driver; }

  static Batch numbered(int count, const std::function<std::string(int)>& line) {
    Lines lines;
    for (int i = 0; i < count; ++i) lines.push_back(line(i));
    return batch_of({Integer, String}, lines);
  }

  static std::string endless_query() {
    return "WITH RECURSIVE d(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM d WHERE n < 900) "
           "SELECT a.n FROM d a, d b, d c";
  }

  void SetUp() override {
    if (is(Driver::Sqlite)) db_.execute("VACUUM");  // makes the file
  }

  ScratchDatabase scratch_{GetParam()};
  std::unique_ptr<Database> database_ = scratch_.open();
  Database& db_ = *database_;
};

TEST_P(EveryDriver, CarriesEachTypeBothWaysInAnyZone) {
  const char* bytes = is(Driver::MySql) || is(Driver::Sqlite) ? "longblob" : "bytea";
  const char* time = is(Driver::MySql) ? "datetime(6)" : "timestamp";
  const char* decimal = is(Driver::Sqlite) ? "text" : "decimal(38,10)";
  db_.execute(message("CREATE TABLE t (a bigint, b {}, c double precision, d {}, e {}, f {})",
                      is(Driver::MySql) ? "longtext" : "text", decimal, time, bytes));
  const std::string long_text = replace_all(std::string(30'000, 'x'), "x", "é😀'");
  Lines lines = {
      "-9223372036854775808||-1.7976931348623157e+308|-9999999999999999999999999999.9999999999|"
      "1901-01-01 00:00:00|",
      "0|NULL|NULL|NULL|NULL|NULL",
      "1|" + long_text + "|0.1|0.0000000001|2021-10-31 01:30:00.000001|" + std::string(9000, 'A'),
      "9223372036854775807|\\N\t\\.\r\n\"?|2.2250738585072014e-308|1.5000000000|9999-12-31 "
      "12:59:59.999999|A"};
  lines.insert(lines.begin() + 1, 20, "-1|x|1|1.0000000000|2021-03-28 01:00:00|A");
  const Batch batch = batch_of({Integer, String, Number, BigNumber, Timestamp, Binary}, lines);
  for (std::string& line : lines) {
    const size_t last = line.rfind('|') + 1;
    if (!line.ends_with("NULL"))
      line = line.substr(0, last) + replace_all(line.substr(last), "A", "41");
  }
  for (const char* zone : {"UTC", "Europe/Berlin", "GMT+5:30"}) {
    Conventions conventions = kExact;
    conventions.zone = zone;
    const auto database = scratch_.open(conventions);
    load(*database, "t", batch);
    EXPECT_TRUE(rows(*database, "SELECT * FROM t ORDER BY a") == lines) << zone;
    database->truncate({"t"});
    const auto insert =
        database->prepare("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", batch.schema());
    for (size_t row = 0; row < batch.rows(); ++row) EXPECT_EQ(insert->execute(batch, row), 1);
    const Batch least = batch_of({Integer}, {"-9223372036854775808"});
    const auto select =
        database->prepare("SELECT * FROM t WHERE a >= ? ORDER BY a;", least.schema());
    EXPECT_EQ(select->describe()->size(), 6);
    EXPECT_TRUE(lines_of(*select->query(least, 0)) == lines) << zone;
    database->truncate({"t"});
  }
}

TEST_P(EveryDriver, RejectsExactlyTheBadRows) {
  db_.execute("CREATE TABLE t (a integer PRIMARY KEY CHECK (a <> 700), b varchar(5) NOT NULL)");
  const Batch batch = numbered(1000, [](int i) {
    return message("{}|{}", i == 31 || i == 32 ? 30 : i, i == 0 || i == 999 ? "NULL" : "x");
  });
  db_.begin();
  Rows rejected;
  for (const Rejection& rejection : load(db_, "t", batch, {.reject_rows = true}).rejections) {
    rejected.push_back(rejection.row);
  }
  db_.commit();
  EXPECT_EQ(rejected, (Rows{0, 31, 32, 700, 999}));
  EXPECT_EQ(rows(db_, "SELECT count(*), sum(a) FROM t"), Lines{"995|497738"});
}

TEST_P(EveryDriver, NamesTheRefusedRowAndRollsBack) {
  db_.execute("CREATE TABLE t (a integer, b varchar(5) NOT NULL)");
  const Batch good = numbered(100, [](int i) { return message("{}|x", i); });
  const Batch bad =
      numbered(100, [](int i) { return message("{}|{}", i, i == 41 ? "NULL" : "x"); });
  db_.begin();
  const auto loader = db_.load({{"t"}, {"a", "b"}}, good.schema());
  loader->write(good);
  EXPECT_EQ(rows(db_, "SELECT count(*) FROM t"), Lines{"100"});
  loader->write(good);
  EXPECT_FAILS((loader->write(bad), loader->flush()), "row_refused: table t refused row 242");
  db_.rollback();
  EXPECT_EQ(rows(db_, "SELECT count(*) FROM t"), Lines{"0"});
}

TEST_P(EveryDriver, ReturnsGeneratedKeys) {
  db_.execute(message("CREATE TABLE t (id {} PRIMARY KEY, a integer NOT NULL)",
                      is(Driver::Sqlite) ? "integer" : "serial"));
  const Loaded loaded = load(db_, "t", batch_of({Integer}, {"5", "NULL", "6"}),
                             {.reject_rows = true, .return_keys = true});
  ASSERT_EQ(loaded.keys.size(), 3);
  EXPECT_TRUE(loaded.keys.is_null(1));
  EXPECT_EQ(
      rows(db_, "SELECT id FROM t ORDER BY a"),
      (Lines{std::to_string(loaded.keys.integer(0)), std::to_string(loaded.keys.integer(2))}));
}

TEST_P(EveryDriver, UndoesSavepointsAndTruncation) {
  db_.execute("CREATE TABLE t (a integer)");
  EXPECT_EQ(db_.execute("INSERT INTO t VALUES (1), (2)"), 2);
  db_.begin();
  db_.truncate({"t"});
  db_.savepoint();
  db_.execute("INSERT INTO t VALUES (3)");
  db_.savepoint();
  db_.execute("INSERT INTO t VALUES (4)");
  db_.undo_savepoint();
  db_.keep_savepoint();
  EXPECT_EQ(rows(db_, "SELECT a FROM t"), Lines{"3"});
  db_.rollback();
  EXPECT_FALSE(db_.in_transaction());
  EXPECT_EQ(rows(db_, "SELECT a FROM t ORDER BY a DESC; -- the end"), (Lines{"2", "1"}));
}

TEST_P(EveryDriver, SendsFieldsAsKettleDoes) {
  db_.execute("CREATE TABLE t (a double precision, b varchar(9), c char(1))");
  scratch_.address.kettle.booleans = false;
  const Batch plain = batch_of({Number, String, Boolean}, {"0.125||true", "2.675| x |false"});
  std::vector<Field> fields = plain.schema()->fields();
  fields[0].format.precision = 2;
  fields[1].format.trim = Trim::Both;
  load(*scratch_.open(kKettle), "t", plain.relabelled(share(Schema(fields))));
  EXPECT_EQ(rows(db_, "SELECT * FROM t ORDER BY a"), (Lines{"0.12|NULL|Y", "2.68|x|N"}));
}

TEST_P(EveryDriver, KeepsLiteralsData) {
  const std::string text = "a'b\\'; -- ?\"é";
  const auto literal = [&](const Value& value) { return db_.dialect().literal(value, kExact); };
  EXPECT_EQ(rows(db_, "SELECT " + literal(Value::of_text(text)) + ", 1 -" +
                          literal(Value::of_integer(-1))),
            Lines{text + "|2"});
}

TEST_P(EveryDriver, DescribesTablesAndSaysWhatIsMissing) {
  db_.execute(
      "CREATE TABLE t (a integer NOT NULL, b integer NOT NULL, c varchar(7), PRIMARY KEY (b, a))");
  db_.execute("CREATE VIEW v AS SELECT a FROM t");
  const TableInfo table = db_.table({"t"}).value();
  EXPECT_EQ(table.primary_key, (Lines{"b", "a"}));
  EXPECT_FALSE(table.columns.at(0).nullable);
  EXPECT_EQ(table.columns.at(2).field.format.length, 7);
  EXPECT_TRUE(db_.table({"v"}).value().is_view);
  EXPECT_FALSE(db_.table({"none"}));
  EXPECT_EQ(db_.tables().size(), 2);
  EXPECT_EQ(db_.query("SELECT a, a FROM t")->schema()->names(), (Lines{"a", "a_1"}));
  EXPECT_FAILS(rows(db_, "SELECT * FROM none"), "unknown_table");
  EXPECT_FAILS(load(db_, "t", batch_of({Integer, Integer, String, String}, {"1|2|c|d"})),
               "unknown_column");
}

TEST_P(EveryDriver, GoesOnAfterAnAbandonedQuery) {
  EXPECT_TRUE(db_.query(endless_query())->next());
  EXPECT_EQ(rows(db_, "SELECT 1"), Lines{"1"});
  db_.begin();
  EXPECT_TRUE(db_.query(endless_query())->next());
  db_.rollback();
  EXPECT_EQ(rows(db_, "SELECT 2"), Lines{"2"});
}

TEST_P(EveryDriver, StopsARunningQueryAndRollsBack) {
  db_.execute("CREATE TABLE t (a integer)");
  std::stop_source stop;
  const auto database = scratch_.open(kExact, stop.get_token());
  database->begin();
  database->execute("INSERT INTO t VALUES (1)");
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    stop.request_stop();
  });
  EXPECT_FAILS(rows(*database, "SELECT sum(n) FROM (" + endless_query() + ") q"), "cancelled");
  database->rollback();
  EXPECT_EQ(rows(db_, "SELECT count(*) FROM t"), Lines{"0"});
  db_.execute("DROP TABLE t");
}

TEST_P(EveryDriver, StopsALoadThatWaitsForALock) {
  db_.execute("CREATE TABLE t (a integer PRIMARY KEY, b text)");
  db_.begin();
  db_.execute("INSERT INTO t VALUES (0, 'held')");
  std::stop_source stop;
  const auto database = scratch_.open(kExact, stop.get_token());
  const Batch batch = numbered(3000, [](int i) { return message("{}|{:9000}", i, ""); });
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    stop.request_stop();
  });
  EXPECT_FAILS((database->begin(), load(*database, "t", batch)), "cancelled");
  database->rollback();
  db_.commit();
  EXPECT_EQ(rows(db_, "SELECT b FROM t"), Lines{"held"});
}

std::string driver_name(const testing::TestParamInfo<Driver>& info) {
  return Lines{"PostgreSql", "MySql", "Sqlite", "Odbc"}[info.index];
}

INSTANTIATE_TEST_SUITE_P(, EveryDriver,
                         testing::Values(Driver::PostgreSql, Driver::MySql, Driver::Sqlite,
                                         Driver::Odbc),
                         driver_name);

/// Loads values of every type into columns of every type, in bulk and by single INSERTs.
void expect_bulk_to_equal_inserts(Driver driver, const Lines& columns) {
  const std::vector<std::pair<Type, Lines>> samples = {
      {Integer, {"0", "-7", "127", "2001", "40000", "16777217", "-9223372036854775808"}},
      {Number,
       {"0.5", "1.5", "-2.5", "1.005", "0.1234567890123456789", "1e-7", "1e15", "1e300", "nan"}},
      {BigNumber, {"2", "2.50", "-0.005", "12345678901234567890.123", "NaN"}},
      {String,
       {"",
        "12",
        " 1.5 ",
        "abc   ",
        "abcdef",
        "2020-02-30",
        "2020-02-03 04:05:06.7",
        "{\"a\": 1}",
        "\xFF",
        {"a\0b", 3}}},
      {Date, {"2020-06-30 22:30:00", "2020-06-30 21:59:59.9", "1850-01-01", "infinity"}},
      {Timestamp, {"2020-01-01 22:59:59.9999996", "1969-12-31 23:59:59.5"}},
      {Boolean, {"true", "false"}},
      {Binary, {"", "a\\\t\xFF"}}};
  const ScratchDatabase scratch(driver);
  const auto database = scratch.open({.empty_is_null = false, .zone = "Europe/Berlin"});
  for (const std::string& column : columns) {
    database->execute("CREATE TABLE t (a " + column + ")");
    const auto outcome = [&](const std::function<void()>& write) {
      database->begin();
      std::string result = failure(write);
      const bool stored = result == "no failure";
      result =
          stored ? join(rows(*database, "SELECT DISTINCT concat('=', a) FROM t"), ",") : "fails";
      database->rollback();
      return result;
    };
    for (const auto& [type, values] : samples) {
      for (const std::string& value : values) {
        const Batch batch = batch_of({type}, Lines(20, value));
        EXPECT_EQ(
            outcome([&] { load(*database, "t", batch); }), outcome([&] {
              database->prepare("INSERT INTO t VALUES (?)", batch.schema())->execute(batch, 0);
            }))
            << type_name(type) << " " << value << " into " << column;
      }
    }
    database->execute("DROP TABLE t");
  }
}

TEST(BulkLoad, EqualsInsertsOnPostgreSql) {
  expect_bulk_to_equal_inserts(
      Driver::PostgreSql, {"int2", "int8", "float4", "float8", "numeric", "numeric(6,2)", "text",
                           "varchar(3)", "char(4)", "date", "time", "timestamp(0)", "timestamp",
                           "timestamptz", "bool", "bytea", "jsonb"});
}

TEST(BulkLoad, EqualsInsertsOnMySql) {
  expect_bulk_to_equal_inserts(
      Driver::MySql, {"tinyint", "bigint unsigned", "float", "double", "decimal(6,2)", "text",
                      "varchar(3)", "char(4) charset latin1", "date", "time", "datetime",
                      "timestamp(6) null", "year", "bit(8)", "blob", "json", "enum('12','abc')"});
}

}  // namespace
}  // namespace decant::db
