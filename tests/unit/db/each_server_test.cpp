#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "scratch_database.h"

namespace decant::db {
namespace {

using enum Type;

template <Driver driver>
class On : public testing::Test {
 protected:
  ScratchDatabase scratch_{driver};
  std::unique_ptr<Database> database_ = scratch_.open();
  Database& db_ = *database_;
};
using PostgresDriver = On<Driver::PostgreSql>;
using MySqlDriver = On<Driver::MySql>;
using SqliteDriver = On<Driver::Sqlite>;

Conventions in_zone(Conventions conventions, const char* zone) {
  conventions.zone = zone;
  return conventions;
}

TEST_F(PostgresDriver, CopiesEveryTypeAtItsExtremes) {
  db_.execute(R"(
    CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN small AS numeric(4,1) CHECK (VALUE > 0);
    CREATE TABLE s (a int2, b float4, c float8, d numeric, e date, f timestamp, g timestamptz, h uuid,
      i jsonb, j small, k bool, l bytea, m time, n timetz, o interval, p int[], q mood, r money, u bit(3), v inet);
    CREATE TABLE t (LIKE s);
    INSERT INTO s VALUES (-32768, 7.038531e-26, '-0', 1e-300, '4713-01-01 BC', '294276-12-31 23:59:59.999999',
      '0001-01-01 00:00+00 BC', gen_random_uuid(), '{"a": "\\"}', 1.5, true, '\x00ff', '24:00', '01:02+05:30',
      '-1 year 2 days 0.000001 s', '{1,NULL}', 'ok', -1234.5, '101', '::1/64');
    INSERT INTO s (a, b, c, d, e, f, g) VALUES (1, 3.4028235e38, 5e-324, 1e300, '5874897-12-31', '-infinity', 'infinity'),
      (2, 'NaN', '-Infinity', 'NaN', 'infinity', '1890-01-01', '2021-11-07 05:30+00'),
      (3, 1.1, 0.1, -10000.00010, '-infinity', '1999-12-31 23:59:59.5', '1800-01-01 00:00+00'),
      (4, 0, 0, '-Infinity', '1582-10-10', NULL, NULL), (5, 0, 0, 0.00, NULL, NULL, NULL))");
  // The first list travels in binary both ways, and the second as text.
  for (const std::string columns : {"a, b, c, d, e, f, g, i, j, k, l", "a, h", "*"}) {
    for (const char* zone : {"UTC", "America/New_York"}) {
      copy_rows(*scratch_.open(in_zone(kExact, zone)), "SELECT " + columns + " FROM s",
                *scratch_.open(in_zone(kExact, zone)), "t");
      const std::string as_text =
          "SELECT q::text FROM (SELECT " + columns + " FROM {} ORDER BY a) q";
      EXPECT_EQ(rows(db_, replace_all(as_text, "{}", "t")),
                rows(db_, replace_all(as_text, "{}", "s")))
          << zone;
      db_.truncate({"t"});
    }
  }
}

TEST_F(PostgresDriver, GivesKettlesTypes) {
  const std::string sql =
      "SELECT 1::int2, 1::int8, 1.25::numeric(12,2), 7::numeric(18), 1.5::numeric(20,2), 1.50, "
      "1.1::float4, "
      "1::float8, 'a'::varchar(9), '2020-07-01'::date, '10:00'::time, '2020-07-01'::timestamp(3), "
      "1234.5::money";
  const auto database = scratch_.open(in_zone(kKettle, "Europe/Berlin"));
  EXPECT_EQ(
      types(*database, sql),
      "Integer(4,0) Integer(15,0) Number(12,2) Integer(18,0) BigNumber(20,2) BigNumber Number(8,8) "
      "Number String(9,-1) Date Date Timestamp(3,-1) Number");
  EXPECT_EQ(rows(*database, sql), Lines{"1|1|1.25|7|1.50|1.50|1.1|1|a|2020-06-30 "
                                        "22:00:00|1970-01-01 09:00:00|2020-06-30 22:00:00|1234.5"});
  EXPECT_EQ(rows(*database,
                 "SELECT (-0.0001)::numeric(9,5), 999999999999999999::numeric(18), "
                 "20000::numeric(9), 0::numeric(3,1)"),
            Lines{"-1e-04|999999999999999999|20000|0"});
  scratch_.address.kettle.timestamps = false;
  EXPECT_EQ(rows(*scratch_.open(kKettle), "SELECT '2020-07-01 01:02:03.4567'::timestamp"),
            Lines{"2020-07-01 01:02:03.456"});
}

TEST_F(PostgresDriver, RefusesToShiftATimeThatTheClocksSkip) {
  EXPECT_FAILS(rows(*scratch_.open(in_zone(kExact, "Europe/Berlin")),
                    "SELECT '2021-03-28 02:30'::timestamp"),
               "clocks skip in Europe/Berlin");
}

TEST_F(PostgresDriver, ReadsWhatCopyCannotWrap) {
  db_.execute("CREATE TABLE t (a int); SET DateStyle = German; SET client_encoding = LATIN1");
  EXPECT_EQ(rows(db_, "INSERT INTO t VALUES (1) RETURNING a, '2020-01-02'::date, chr(233)"),
            Lines{"1|2020-01-02 00:00:00|é"});
  EXPECT_EQ(rows(db_, "/* x */ (SELECT 1) -- y"), Lines{"1"});
  EXPECT_EQ(
      rows(*scratch_.open(in_zone(kExact, "GMT+8")), "SELECT to_char(to_timestamp(0), 'HH24')"),
      Lines{"08"});
  EXPECT_FAILS(rows(db_, "SELECT 1 / (9999 - n) FROM generate_series(1, 9999) n"),
               "division by zero");
  const Batch values = batch_of({String, String}, {"NULL|1"});
  db_.begin();
  const auto statement = db_.prepare(
      "SELECT '{\"k\":1}'::jsonb ?? 'k' FROM t WHERE ? IS NULL AND a = ?", values.schema());
  EXPECT_EQ(lines_of(*statement->query(values, 0)), Lines{"true"});
}

TEST_F(PostgresDriver, InsertsWhereCopyWouldDiffer) {
  db_.execute(R"(
    CREATE TABLE t (a int); CREATE VIEW v AS SELECT * FROM t;
    CREATE TABLE ruled (a int); CREATE RULE r AS ON INSERT TO ruled DO INSTEAD INSERT INTO t VALUES (-NEW.a);
    CREATE TABLE fixed (a int GENERATED ALWAYS AS IDENTITY);
    CREATE TABLE tree (a int PRIMARY KEY, b int REFERENCES tree);
    CREATE TABLE guarded (a int);
    CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN RAISE NOTICE 'seen'; IF NEW.a = 2 THEN RAISE 'no' USING ERRCODE = 'X1234'; END IF; RETURN NEW; END $$;
    CREATE TRIGGER g BEFORE INSERT ON guarded FOR EACH ROW EXECUTE FUNCTION f())");
  const Batch batch = batch_of({Integer}, {"1", "2"});
  load(db_, "v", batch);
  load(db_, "ruled", batch);
  EXPECT_EQ(rows(db_, "SELECT a FROM t ORDER BY a"), (Lines{"-2", "-1", "1", "2"}));
  EXPECT_FAILS(load(db_, "fixed", batch), "cannot insert a non-DEFAULT value");
  EXPECT_FAILS(load(db_, "tree", batch_of({Integer, Integer}, {"1|NULL", "2|3", "3|1"})),
               "refused row 2");
  EXPECT_EQ(load(db_, "guarded", batch, {.reject_rows = true}).rejections.at(0).row, 1);
}

TEST_F(PostgresDriver, ThrowsWhenACommitRollsBack) {
  db_.begin();
  EXPECT_FAILS(db_.execute("SELECT 1 / 0"), "division");
  EXPECT_FAILS(db_.commit(), "rolled back instead");
}

TEST_F(PostgresDriver, LoadsRedshiftWithoutCopy) {
  db_.execute(
      "CREATE TABLE t (a int, b text DEFAULT NULL, c text DEFAULT left(current_query(), 6))");
  scratch_.address.product = Product::Redshift;
  load(*scratch_.open(), "t", batch_of({Integer, String}, Lines(20'000, "1|x")));
  EXPECT_EQ(rows(db_, "SELECT c, count(*) FROM t GROUP BY c"), Lines{"INSERT|20000"});
}

TEST(DatabaseConnection, IsReportedLostInTheMiddleOfALoad) {
  for (const Driver driver : {Driver::PostgreSql, Driver::MySql}) {
    const ScratchDatabase scratch(driver);
    const auto database = scratch.open();
    const Batch batch = batch_of({Integer}, Lines(100, "1"));
    database->execute("CREATE TABLE t (a int)");
    database->begin();
    const auto loader = database->load({{"t"}, {"a"}}, batch.schema());
    loader->write(batch);
    const int64_t id = database->session_id();
    scratch.open()->execute(driver == Driver::MySql
                                ? message("KILL {}", id)
                                : message("SELECT pg_terminate_backend({}, 9000)", id));
    EXPECT_FAILS((loader->write(batch), database->commit()), "connection: lost the connection");
    EXPECT_FAILS(database->commit(), "connection: lost the connection");
    database->rollback();
    EXPECT_EQ(rows(*scratch.open(), "SELECT count(*) FROM t"), Lines{"0"});
  }
}

TEST(DatabaseConnection, StopsWaitingForAServerThatNeverAnswers) {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(place);
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&place), size), 0);
  listen(listener, 2);
  getsockname(listener, reinterpret_cast<sockaddr*>(&place), &size);
  for (const char* scheme : {"postgresql", "mysql"}) {
    std::stop_source stop;
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      stop.request_stop();
    });
    const Address address =
        parse_url(message("{}://u@127.0.0.1:{}/d", scheme, ntohs(place.sin_port)));
    EXPECT_FAILS(connect(address, {.stop = stop.get_token()}), "cancelled");
  }
  close(listener);
}

TEST(DatabaseConnection, TellsWhoIsBlockingASession) {
  for (const Driver driver : {Driver::PostgreSql, Driver::MySql}) {
    const ScratchDatabase scratch(driver);
    const auto holder = scratch.open();
    const auto waiter = scratch.open();
    const auto watcher = scratch.open();
    holder->execute("CREATE TABLE t (a int PRIMARY KEY)");
    holder->begin();
    holder->execute("INSERT INTO t VALUES (1)");
    const std::jthread insert([&] { waiter->execute("INSERT INTO t VALUES (1)"); });
    std::vector<int64_t> blocking;
    for (int i = 0; i < 100 && blocking.empty(); ++i) {
      // InnoDB renews its list of transactions only after a tenth of a second without a look.
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      blocking = watcher->sessions_blocking(waiter->session_id());
    }
    EXPECT_EQ(blocking, std::vector{holder->session_id()});
    holder->rollback();
  }
}

constexpr std::string_view kMySqlTable =
    "CREATE TABLE s (a tinyint(1), b bigint unsigned, c bit(1), d bit(64), e year, f time(6), g "
    "json, "
    "h float, i decimal(65,30), j timestamp(6) null, k date, l varchar(300), m int(5) zerofill)";

TEST_F(MySqlDriver, CopiesEveryTypeAtItsExtremes) {
  db_.execute(kMySqlTable);
  db_.execute("CREATE TABLE t LIKE s");
  db_.execute(
      "INSERT INTO s VALUES (2, 18446744073709551615, 1, 18446744073709551615, 2155, "
      "'-838:59:58.999999', '[1, \"é\"]', "
      "16777216, -1e-30, '2038-01-19 03:14:07.999999', '1000-01-01', concat(repeat('é', 200), "
      "char(0)), 7), "
      "(0, 0, 0, 0, 0, '00:00', 'null', 1.2345678, 0, '2021-11-07 05:30', '9999-12-31', '', 0)");
  EXPECT_EQ(rows(db_, "SELECT a, b, c, e, f, h, j, m FROM s WHERE a = 2"),
            Lines{"2|18446744073709551615|true|2155|-838:59:58.999999|16777216|2038-01-19 "
                  "03:14:07.999999|7"});
  for (const char* zone : {"UTC", "America/New_York"}) {
    copy_rows(*scratch_.open(in_zone(kExact, zone)), "SELECT * FROM s",
              *scratch_.open(in_zone(kExact, zone)), "t");
    const std::string as_text =
        "SELECT concat_ws(' ', a, b, hex(c), hex(d), e, f, g, h + 0e0, i, j, k, m, hex(l)) FROM ";
    EXPECT_EQ(rows(db_, as_text + "t"), rows(db_, as_text + "s")) << zone;
    db_.truncate({"t"});
  }
  EXPECT_EQ(
      rows(*scratch_.open(in_zone(kExact, "America/New_York")), "SELECT j FROM s WHERE a = 0"),
      Lines{"2021-11-07 05:30:00"});
}

TEST_F(MySqlDriver, GivesKettlesTypes) {
  db_.execute(kMySqlTable);
  db_.execute("INSERT INTO s (a, e, f) VALUES (2, 2001, '10:11:12')");
  const auto database = scratch_.open(kKettle);
  EXPECT_EQ(types(*database, "SELECT * FROM s"),
            "Boolean BigNumber(16,0) Boolean Binary Date Date String(2147483647,-1) Number "
            "BigNumber(65,30) "
            "Timestamp(6,-1) Date String(300,-1) Integer(9,0)");
  EXPECT_EQ(rows(*database, "SELECT a, e, f FROM s"),
            Lines{"true|2001-01-01 00:00:00|1970-01-01 10:11:12"});
}

TEST_F(MySqlDriver, RefusesZeroDatesUnlessToldWhatToDo) {
  db_.execute("SET sql_mode = ''");
  db_.execute("CREATE TABLE t (a datetime)");
  db_.execute("INSERT INTO t VALUES ('2020-01-01'), ('0000-00-00 12:00:00')");
  for (const char* words : {"field \"a\"", "row 2", "zeroDateTimeBehavior=convertToNull"}) {
    EXPECT_FAILS(rows(db_, "SELECT a FROM t"), words);
  }
  scratch_.address.options["zerodatetimebehavior"] = "converttonull";
  EXPECT_EQ(rows(*scratch_.open(), "SELECT a FROM t").at(1), "NULL");
}

TEST_F(MySqlDriver, LoadsInBulkOnlyWhereThatIsSafe) {
  const auto loads = [&] { return rows(db_, "SHOW SESSION STATUS LIKE 'Com_load'").at(0); };
  Lines lines(100, "abc");
  db_.execute("CREATE TABLE plain (a char(3))");
  db_.execute("CREATE TABLE counted (id serial, a char(3))");
  db_.execute("CREATE TABLE needy (a char(3), b int NOT NULL)");
  db_.execute("CREATE TABLE fixed (a char(3)) ENGINE = MyISAM");
  for (const char* table : {"plain", "counted", "counted"})
    load(db_, table, batch_of({String}, lines));
  EXPECT_EQ(loads(), "Com_load|1");
  EXPECT_EQ(rows(db_, "SELECT max(id) FROM counted"), Lines{"200"});
  EXPECT_FAILS(load(db_, "needy", batch_of({String}, lines)), "doesn't have a default value");
  lines[50] = "abcd";
  EXPECT_FALSE(db_.table({"fixed"})->transactional);
  EXPECT_FAILS(load(db_, "fixed", batch_of({String}, lines)), "Data too long");
  db_.truncate({"fixed"});
  EXPECT_EQ(load(db_, "fixed", batch_of({String}, lines), {.reject_rows = true}).rejections.size(),
            1);
  EXPECT_EQ(rows(db_, "SELECT count(*) FROM fixed"), Lines{"99"});
}

TEST_F(MySqlDriver, SendsOnlyAFileThatTheStatementNames) {
  const std::string path = message("{}unit_{}.tsv", testing::TempDir(), getpid());
  FILE* file = std::fopen(path.c_str(), "w");
  std::fputs("1\n2\n", file);
  std::fclose(file);
  db_.execute("CREATE TABLE t (a int)");
  const std::string sql = "LOAD DATA LOCAL INFILE '" + path + "' INTO TABLE t";
  EXPECT_EQ(db_.execute(sql), 2);
  // To decant this is a comment, so the server's request comes unasked.
  EXPECT_FAILS(db_.execute("/*! " + sql + " */"), "a file that the statement did not name");
  EXPECT_EQ(rows(db_, "SELECT count(*) FROM t"), Lines{"2"});
  std::remove(path.c_str());
}

TEST_F(MySqlDriver, UsesTlsAsAsked) {
  const auto cipher = [&](const char* mode) {
    scratch_.address.options["ssl-mode"] = mode;
    return rows(*scratch_.open(), "SHOW SESSION STATUS LIKE 'Ssl_cipher'").at(0);
  };
  EXPECT_EQ(cipher("disabled"), "Ssl_cipher|");
  EXPECT_NE(cipher("required"), "Ssl_cipher|");
  // The test server signed its own certificate.
  EXPECT_FAILS(cipher("verify-ca"), "cannot connect");
}

TEST_F(SqliteDriver, NeverBendsAValueToItsColumnsType) {
  db_.execute("CREATE TABLE t (a integer, b real, c date, d boolean, e decimal(30,2), f)");
  db_.execute("INSERT INTO t VALUES (1.5, 'n/a', 'soon', 2, 1.005, 1), (1, 1, NULL, 1, 2, 'x')");
  for (const std::string column : {"a", "b", "c", "d"}) {
    EXPECT_FAILS(rows(db_, "SELECT " + column + " FROM t"), "field \"" + column + "\"");
  }
  EXPECT_EQ(rows(db_, "SELECT e, f, a + 1 FROM t"), (Lines{"1.005|1|2.5", "2|x|2"}));
  EXPECT_EQ(types(db_, "SELECT count(*), avg(a), max(f), NULL FROM t"),
            "Integer Number String String");
  db_.execute("CREATE TABLE u (a numeric)");
  EXPECT_FAILS(load(db_, "u", batch_of({BigNumber}, {"1234567890123456789.5"})),
               "cannot hold every digit");
  EXPECT_FAILS(load(db_, "u", batch_of({Number}, {"nan"})), "NaN as NULL");
}

TEST_F(SqliteDriver, StoresDatesAsTextOrAsKettleDid) {
  db_.execute("CREATE TABLE t (a datetime)");
  const Batch batch = batch_of({Date}, {"2020-01-02 03:04:05.6"});
  load(db_, "t", batch);
  load(*scratch_.open(kKettle), "t", batch);
  db_.execute("INSERT INTO t VALUES ('2020-01-02T05:04:05.600+02:00')");
  EXPECT_EQ(rows(db_, "SELECT a || '' FROM t LIMIT 2"),
            (Lines{"2020-01-02 03:04:05.6", "1577934245600"}));
  EXPECT_EQ(rows(db_, "SELECT a FROM t"), Lines(3, "2020-01-02 03:04:05.6"));
}

TEST_F(SqliteDriver, ReadsAndWritesOneTableOnOneConnection) {
  db_.execute("CREATE TABLE t (a integer)");
  load(db_, "t", batch_of({Integer}, Lines(20'000, "1")));
  copy_rows(db_, "SELECT a FROM t", db_, "t");
  const auto reader = db_.query("SELECT a FROM t");
  db_.execute("DROP TABLE t");
  EXPECT_EQ(lines_of(*reader).size(), 40'000);
}

TEST_F(SqliteDriver, DoesNotCreateAFileToReadIt) {
  db_.begin();
  EXPECT_FAILS(rows(db_, "SELECT 1"), "there is no such file");
  EXPECT_FAILS(db_.tables(), "there is no such file");
  EXPECT_FALSE(db_.table({"t"}));
  EXPECT_NE(access(scratch_.address.database.c_str(), F_OK), 0);
  db_.execute("CREATE TABLE t (a integer)");
  db_.rollback();
  EXPECT_TRUE(db_.tables().empty());
}

}  // namespace
}  // namespace decant::db
