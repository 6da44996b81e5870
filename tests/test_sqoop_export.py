"""sqoop export, eval and the listings."""

import bz2
import gzip
import os
import shlex
import subprocess
from datetime import date, datetime, time
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
from sqoop_calls import log_in

TEA = (1, "tea", Decimal("1.00"))


@pytest.fixture(params=["postgres", "mysql"])
def shop(request):
    database = request.getfixturevalue(request.param)
    database("CREATE TABLE sales (id int PRIMARY KEY, item varchar(12), amount decimal(6, 2))")
    database("INSERT INTO sales VALUES (1, 'tea', 1)")
    return database


def export(decant, database, flags="", text=None, table="sales", **options):
    if text is not None:
        decant.write("in/part-m-00000", text)
    words = ["--table", table, *shlex.split(flags), "--export-dir", "in"]
    return decant("sqoop", "export", *log_in(database), *words, **options)


def sales(database):
    return database("SELECT * FROM sales ORDER BY id")


def many(first, last, item="x"):
    return "".join(f"{n},{item},2.50\n" for n in range(first, last + 1))


@pytest.mark.parametrize(
    ("flags", "text", "items"),
    [
        ("", "2,null,3\n3,,3\n4,é,3", [None, "", "é"]),
        ("", "2,a,3\r\n3,b,3\r\n", ["a", "b"]),
        (r"--input-null-string '\\N'", "2,null,3\n3,\\N,3\n", ["null", None]),
        (
            r"--fields-terminated-by '\001' --input-lines-terminated-by ';'",
            "2\1a,\n\0013;",
            ["a,\n"],
        ),
        (r"--input-escaped-by '\\'", "2,a\\,\\\n\\\\,3\n", ["a,\n\\"]),
        (
            "--input-optionally-enclosed-by '\"'",
            '2,"a,b",3\n3,"null",3\n4,null,3',
            ["a,b", "null", None],
        ),
        ("--input-enclosed-by '\"'", '"2","a","3"\n"3","null","3"\n', ["a", None]),
        ("--input-optionally-enclosed-by '\"'", '"2","null","3"\n', [None]),
        ("", "\ufeff2,a,3,\n3,b,3,\n", ["a", "b"]),
        ("--columns id,item,amount", "2,a,3,more,still\n", ["a"]),
        ("--mysql-delimiters", "2,'it\\'s, so',3\n", ["it's, so"]),
        (
            r"--input-escaped-by '\\' --input-null-string '\\N'",
            "2,\\N,3\n3,\\\\N,3\n4,N,3",
            [None, None, "N"],
        ),
    ],
)
def test_text_is_read_by_its_flags(decant, postgres, flags, text, items):
    postgres("CREATE TABLE sales (id int, item text, amount int)")
    log = export(decant, postgres, flags, text).log
    assert [row[1:] for row in sales(postgres)] == [(item, 3) for item in items]
    assert f"INFO mapreduce.ExportJobBase: Exported {len(items)} records.\n" in log


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ("200,short", ["2 fields"]),
        ("200,a,b,3", ["4 fields"]),
        ("200,a,3,", ["4 fields"]),
        ("2x0,a,3", ['"2x0"', '"id"']),
        ("3000000000,a,3", ['"3000000000" is out of range', '"id"']),
        ("200,far too long a name,3", ['"far too long a name" is too long', '"item"']),
        ("200,a,10000", ['"10000" is out of range', '"amount"']),
        ("200,a,\\N", ['"amount"', "--input-null-non-string"]),
        ("1,taken,3", ["refused a record"]),
        ("null,no key,3", ["refused a record", "id"]),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_exported(decant, shop, record, words):
    decant.write("in/part-m-00001", many(100, 140) + record + "\n" + many(141, 150))
    log = export(decant, shop, "", many(2, 99), status=1, env={"DECANT_BATCH_ROWS": "35"}).log
    assert [word for word in ["part-m-00001:42", *words] if word not in log] == []
    assert sales(shop) == [TEA]


def test_lines_are_counted_past_a_field_that_holds_some(decant, shop):
    text = '2,"a\nb\nc",1\n3,d,1\n1,e,1\n'
    log = export(decant, shop, "--input-optionally-enclosed-by '\"'", text, status=1).log
    assert "part-m-00000:5" in log


def test_every_common_type_arrives(decant, shop):
    blob = "bytea" if shop.url.startswith("postgres") else "blob"
    stamp = "timestamp" if shop.url.startswith("postgres") else "datetime(6)"
    shop(
        f"CREATE TABLE kinds (big bigint, price decimal(6, 2), wide double precision, ok boolean, "
        f"day date, clock time, stamp {stamp}, raw {blob})"
    )
    # New York's clocks skipped this time.
    text = (
        "9007199254740993,3.14159,1.0E-4,true,2021-3-4,01:02:03,2024-03-10 02:30:00.12,de ad 00\n"
    )
    export(decant, shop, "", text + ",,,,,,,\n", "kinds", env={"TZ": "America/New_York"})
    full, empty = shop("SELECT * FROM kinds ORDER BY big IS NULL")
    assert full[:5] == (9007199254740993, Decimal("3.14"), 0.0001, True, date(2021, 3, 4))
    assert str(full[5]).endswith("1:02:03")
    assert full[6:] == (datetime(2024, 3, 10, 2, 30, 0, 120000), b"\xde\xad\0")
    assert set(empty) == {None}
    log = export(decant, shop, "", "1,1,1,maybe,,,,\n", "kinds", status=1).log
    assert '"maybe"' in log


def test_times_without_an_offset_are_local(decant, postgres):
    postgres("CREATE TABLE log (at timestamptz, id uuid, added timestamp DEFAULT now())")
    text = "2021-06-01 09:00:00.0,5bd0d0f6-4c29-4f0e-8a53-2f0f1a7a1c11\n"
    export(decant, postgres, "--columns at,id", text, "log", env={"TZ": "Asia/Tokyo"})
    late = "added - (now() AT TIME ZONE 'UTC') > '8 hours'"
    assert postgres(f"SELECT at AT TIME ZONE 'UTC', {late} FROM log") == [
        (datetime(2021, 6, 1), True)
    ]


def test_compressed_files_patterns_and_hidden_names(decant, shop):
    decant.write("in/day=1/part-m-00000.gz", gzip.compress(b"2,a,1\n"))
    decant.write("in/day=2/000000_0.bz2", bz2.compress(b"3,b,1\n"))
    decant.write("in/day=2/.part.crc", "no data")
    decant.write("in/_logs/history", "no data")
    assert "--export-dir" in export(decant, shop, status=1).log
    export(decant, shop, "--export-dir 'in/*'")
    assert [row[1] for row in sales(shop)] == ["tea", "a", "b"]
    assert "does not exist" in export(decant, shop, "--export-dir gone", status=1).log


def test_parquet_fields_go_by_name(decant, postgres):
    postgres(
        'CREATE TABLE t ("Unit price" numeric, day date, clock time, seen timestamp, at timestamp)'
    )
    (decant.folder / "in").mkdir()
    query = (
        "SELECT 1 AS unused, 1614816000000 AS DAY, '2.50' AS Unit_price, 3723000 AS clock, "
        "1614834367120 AS seen, TIMESTAMP '2020-01-02 03:04:05' AS \"at\""
    )
    subprocess.run(
        ["duckdb", "-c", f"COPY ({query}) TO 'in/a.parquet'"], cwd=decant.folder, check=True
    )
    export(decant, postgres, table="t")
    seen, at = datetime(2021, 3, 4, 5, 6, 7, 120000), datetime(2020, 1, 2, 3, 4, 5)
    assert postgres("TABLE t") == [(Decimal("2.50"), date(2021, 3, 4), time(1, 2, 3), seen, at)]
    postgres("ALTER TABLE t ADD more int")
    assert 'no field for the column "more"' in export(decant, postgres, table="t", status=1).log


@pytest.mark.parametrize(
    "flags", ["", "--as-avrodatafile -z", "--as-parquetfile", "--compression-codec snappy"]
)
def test_what_was_imported_is_exported_unchanged(decant, shop, flags):
    stamp = "timestamptz" if shop.url.startswith("postgres") else "timestamp(3) NULL"
    columns = (
        f"id int, price decimal(9, 3), ok boolean, day date, clock time, at {stamp}, ratio real"
    )
    for table in ("a", "b"):
        shop(f"CREATE TABLE {table} ({columns})")
    shop(
        "INSERT INTO a VALUES (1, -1, true, '1969-12-31', '23:59:58', '2021-07-01 1:02:03.5', 1.1)"
    )
    shop("INSERT INTO a (id) VALUES (2)")
    zone = {"TZ": "Europe/Berlin"}
    words = ["--table", "a", "-m", "1", "--target-dir", "in", *flags.split()]
    decant("sqoop", "import", *log_in(shop), *words, env=zone)
    export(decant, shop, table="b", env=zone)
    assert shop("SELECT * FROM b ORDER BY id") == shop("SELECT * FROM a ORDER BY id")


def test_mysql_times_travel_as_the_server_shows_them(decant, mysql):
    mysql("CREATE TABLE t (id int PRIMARY KEY, stamp timestamp NULL, wall datetime)")
    words = log_in(mysql)
    words[1] += "?serverTimezone=Asia/Shanghai"
    zone = {"TZ": "America/New_York"}
    records = [f"{n},2021-07-01 0{n}:00:00.0,2021-07-01 0{n}:00:00.0\n" for n in (1, 2)]
    decant.write("in", "".join(records))
    decant("sqoop", "export", *words, "--table", "t", "--export-dir", "in", env=zone)
    assert mysql("SELECT stamp, wall FROM t WHERE id = 1") == [(datetime(2021, 7, 1, 1),) * 2]
    words += ["--table", "t", "-m", "1", "--incremental", "append", "--check-column", "stamp"]
    decant("sqoop", "import", *words, "--last-value", "2021-07-01 01:00:00.0", env=zone)
    assert (decant.folder / "t/part-m-00000").read_text() == records[1]


@pytest.mark.parametrize("batch", ["3", "5"])
def test_a_record_without_a_row_is_dropped_only_when_asked(decant, shop, batch):
    env = {"DECANT_BATCH_ROWS": batch}
    export(decant, shop, "", many(2, 100))
    before = sales(shop)
    changes = many(1, 60, "new") + many(200, 201) + many(61, 100, "new") + "100,last,0\n"
    log = export(decant, shop, "--update-key id", changes, status=1, env=env).log
    assert "part-m-00000:61" in log
    assert "id = 200" in log
    assert sales(shop) == before

    log = export(decant, shop, "--update-key id --update-mode updateonly", env=env).log
    assert "Skipped 2 records" in log
    assert [row[1] for row in sales(shop)] == ["new"] * 99 + ["last"]

    changes = many(50, 150, "newer") + "150,last,0\n"
    export(decant, shop, "--update-key id --update-mode allowinsert --validate", changes, env=env)
    assert [row[1] for row in sales(shop)] == ["new"] * 49 + ["newer"] * 100 + ["last"]


@pytest.mark.parametrize("batch", ["3", "5"])
def test_an_update_changes_every_row_with_the_key_and_only_its_columns(decant, shop, batch):
    shop("CREATE TABLE stock (shelf int, item varchar(9), n int, note varchar(9))")
    shop("INSERT INTO stock VALUES (1, 'x', 0, 'a'), (1, 'x', 0, 'b'), (1, 'y', 0, 'c')")
    flags = "--columns shelf,item,n --update-key shelf,item --update-mode allowinsert"
    text = "".join(f"{n},x,7\n" for n in range(1, 41))
    export(decant, shop, flags, text, "stock", env={"DECANT_BATCH_ROWS": batch})
    assert shop("SELECT note, n FROM stock WHERE shelf = 1 ORDER BY note") == [
        ("a", 7),
        ("b", 7),
        ("c", 0),
    ]
    assert shop("SELECT count(*) FROM stock") == [(42,)]


def test_a_refused_update_is_named_and_undoes_the_others(decant, shop):
    shop("ALTER TABLE sales ADD CHECK (amount > 0)")
    flags = "--update-key id --update-mode allowinsert"
    log = export(decant, shop, flags, many(1, 50) + "51,x,-1\n" + many(52, 60), status=1).log
    assert "part-m-00000:51" in log
    assert sales(shop) == [TEA]


def test_allowinsert_on_mysql_matches_by_unique_keys(decant, mysql):
    mysql("CREATE TABLE sales (id int PRIMARY KEY, item varchar(9), n int)")
    mysql("INSERT INTO sales VALUES (1, 'tea', 0)")
    export(decant, mysql, "--update-key item --update-mode allowinsert", "1,jam,5\n")
    assert sales(mysql) == [(1, "jam", 5)]
    mysql("ALTER TABLE sales ENGINE=MyISAM")
    assert "ENGINE=InnoDB" in export(decant, mysql, "", "2,rye,1\n", status=1).log


def test_a_staging_table_is_cleared_only_by_an_export_that_succeeds(decant, shop):
    shop("CREATE TABLE stage AS SELECT * FROM sales")
    assert "not empty" in export(decant, shop, "--staging-table stage", "2,a,1\n", status=1).log
    flags = "--staging-table stage --clear-staging-table"
    export(decant, shop, flags, "1,a,1\n", status=1)
    assert shop("SELECT * FROM stage") == [TEA]
    export(decant, shop, flags, "2,a,1\n")
    assert (len(sales(shop)), shop("SELECT * FROM stage")) == (2, [])


def test_validation_notices_rows_that_a_trigger_drops(decant, postgres):
    postgres(
        "CREATE SCHEMA shop; CREATE TABLE shop.sales (id int); INSERT INTO shop.sales VALUES (0)"
    )
    postgres(
        "CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN IF NEW.id = 2 THEN RETURN NULL; END IF; RETURN NEW; END'; "
        "CREATE TRIGGER odd BEFORE INSERT ON shop.sales FOR EACH ROW EXECUTE FUNCTION odd()"
    )
    words = ["sqoop", "export", *log_in(postgres), "--table", "sales", "--export-dir", "in"]
    words += ["--validate", "--", "--schema", "shop"]
    decant.write("in/a", "1\n")
    assert "Data successfully validated" in decant(*words).log
    decant.write("in/a", "2\n3\n")
    assert "Validation failed" in decant(*words, status=1).log
    assert postgres("TABLE shop.sales") == [(0,), (1,)]


def test_odbc(decant, postgres):
    postgres("CREATE TABLE sales (id int PRIMARY KEY, item varchar(12), amount decimal(6, 2))")
    url = urlsplit(postgres.url)
    connect = (
        f"odbc:Driver={os.environ['DECANT_TEST_ODBC_DRIVER']};Server={url.hostname};"
        f"Port={url.port};Database={url.path[1:]}"
    )
    words = ["sqoop", "export", "--connect", connect, *log_in(postgres)[2:]]
    words += ["--table", "sales", "--export-dir", "in"]
    decant.write("in/a", "1,tea,1\n2,jam,2\n")
    decant(*words, "--validate")
    decant.write("in/a", "3,rye,3\n2,null,4\n")
    assert "in/a:2" in decant(*words, status=1).log
    decant(*words, "--update-key", "id", "--update-mode", "allowinsert")
    assert sales(postgres) == [TEA, (2, None, 4), (3, "rye", 3)]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--call add_sale", "--call is not supported"),
        ("--update-key id --staging-table s", "cannot be used together"),
        ("--clear-staging-table", "needs --staging-table"),
        ("--update-key id --update-mode upsert", "updateonly or allowinsert"),
        ("--columns id,itme", 'did you mean "item"'),
        ("--staging-table SALES", "cannot be the destination"),
    ],
)
def test_wrong_flags_are_refused(decant, postgres, flags, words):
    postgres("CREATE TABLE sales (id int, item text)")
    assert words in export(decant, postgres, flags, "1,a\n", status=1).log


def test_eval_prints_a_table_and_commits(decant, shop):
    def evaluate(sql, **options):
        return decant("sqoop", "eval", *log_in(shop), "-e", sql, **options)

    assert "1 row(s) updated.\n" in evaluate("INSERT INTO sales VALUES (2, NULL, -9999.5)").log
    rule = "-" * 41 + "\n"
    assert evaluate("SELECT * FROM sales ORDER BY id").out == (
        f"{rule}| id          | item         | amount   | \n{rule}"
        "| 1           | tea          | 1.00     | \n"
        f"| 2           | (null)       | -9999.50 | \n{rule}"
    )
    evaluate("DELETE FROM sales; SELECT * FROM missing", status=1)
    assert len(sales(shop)) == 2


def test_eval_fails_when_a_query_does_after_its_first_rows(decant, postgres):
    sql = "SELECT 1 / (50000 - n) FROM generate_series(1, 50000) n"
    assert "division by zero" in decant("sqoop", "eval", *log_in(postgres), "-e", sql, status=1).log


def test_eval_creates_and_calls_a_procedure(decant, mysql):
    procedure = "CREATE PROCEDURE p() BEGIN SET @n = 6; SELECT @n * 7; END"
    decant("sqoop", "eval", *log_in(mysql), "-e", procedure)
    assert "| 42 " in decant("sqoop", "eval", *log_in(mysql), "-e", "CALL p()").out


def test_listings(decant, shop):
    shop("CREATE TABLE authors (id int)")
    assert decant("sqoop", "list-tables", *log_in(shop)).out == "authors\nsales\n"
    names = decant("sqoop", "list-databases", *log_in(shop)).out.splitlines()
    assert urlsplit(shop.url).path[1:] in names
