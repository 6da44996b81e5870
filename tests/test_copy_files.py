"""Values through folders and files: every type of each database, and other programs' Parquet."""

import gzip
import json

import pytest
from copied_files import FORMATS, column_types, duckdb, names_in, table_rows

POSTGRES_TABLE = r"""
CREATE TABLE t (id bigint PRIMARY KEY, s smallint NOT NULL, i integer, d numeric(9,2),
  d18 numeric(18,4), d38 numeric(38,10), wide numeric(60,30), free numeric, r real,
  f double precision, b boolean, day date, ts timestamp, tz timestamptz, clock time, span interval,
  "te,xt" text, v varchar(5), c char(3), bin bytea, u uuid, j jsonb, list integer[]);
INSERT INTO t VALUES
 (-9223372036854775808, -32768, -2147483648, -9999999.99, -99999999999999.9999,
  -9999999999999999999999999999.9999999999, 1e-30, 'NaN', 1e-45, 5e-324, false, '4713-01-01 BC',
  '0001-01-01', '1969-12-31 23:59:59.999999+00', '00:00', '-1 year 1 s', '', '', '', '', NULL,
  'null', '{}'),
 (9223372036854775807, 32767, 2147483647, 0.01, 1, 9999999999999999999999999999.9999999999,
  -999999999999999999999999999999.5, 1.500, 0.1, 1.7976931348623157e308, true, '5874897-12-31',
  '9999-12-31 23:59:59.999999', '2024-10-27 02:30+02', '24:00', '3 days',
  E' a,"b"\r\n\\x😀\t', 'NULL', 'x', '\x00ff0a22', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
  '{"n": 12345678901234567890.10}', '{1,NULL}'),
 (1, 0, 0, 0, 0, 0, 0, 1e300, 'Infinity', 'NaN', true, 'infinity', '-infinity', 'infinity',
  '12:00:00.000001', '0', 'NaN', '007', ' ', '\x', NULL, '"s"', NULL),
 (2, 0, 0, 0, 0, 0, 0, '-Infinity', '-Infinity', '-0', true, '-infinity', '1582-10-10',
  '0044-03-15 12:00+00 BC', NULL, NULL, E'\n', '"', NULL, NULL, NULL, NULL, NULL);
INSERT INTO t (id, s) VALUES (3, 0)
"""

MYSQL_TABLE = """
CREATE TABLE t (id bigint unsigned, part tinyint, i int unsigned, m mediumint, flag tinyint(1),
  d decimal(65,30), p decimal(12,2) NOT NULL, f float, g double, bits bit(10), one bit(1), y year,
  day date, dt datetime(6), ts timestamp(3) NULL, clock time(6), v varchar(9), e enum('a','b,c'),
  s set('x','y'), fixed binary(2), bin blob, j json, PRIMARY KEY (part, id))
"""
MYSQL_ROWS = r"""
INSERT INTO t VALUES
 (18446744073709551615, -128, 4294967295, -8388608, 2, -99999999999999999999999999999999999.5,
  9999999999.99, 0.1, 1.7976931348623157e308, b'1000000001', 1, 2155, '9999-12-31',
  '9999-12-31 23:59:59.999999', '2038-01-19 03:14:07.999', '-838:59:59', 'a\0😀', 'b,c', 'x,y',
  x'00ff', x'ff00', '{"a": [1]}'),
 (0, 127, 0, 0, 0, 1e-30, 0, 0, 0, 0, 0, 0, '1000-01-01', '1000-01-01', '1970-01-01 00:00:01',
  '00:00', '', 'a', '', '', '', 'null')
"""


def through(decant, database, kind):
    """Copy the table t to a folder, and from there to a new table."""
    decant("copy", database.url, "out", "--table", "t", "--format", kind)
    decant("copy", "out", database.url, "--table", "t", "--into", "back")


@pytest.mark.parametrize("kind", FORMATS)
def test_postgres_comes_back_as_it_was(decant, postgres, kind):
    postgres(POSTGRES_TABLE)
    through(decant, postgres, kind)
    rows = "SELECT x::text FROM {} x ORDER BY id"
    assert postgres(rows.format("back")) == postgres(rows.format("t"))
    columns = """SELECT attname, format_type(atttypid, atttypmod), attnotnull, attnum = ANY (indkey)
        FROM pg_attribute JOIN pg_index ON indrelid = attrelid AND indisprimary
        WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum"""
    assert postgres(columns, "back") == postgres(columns, "t")


@pytest.mark.parametrize("kind", FORMATS)
def test_mysql_comes_back_as_it_was(decant, mysql, kind):
    mysql(MYSQL_TABLE)
    mysql(MYSQL_ROWS)
    mysql("INSERT INTO t (id, part, p) VALUES (1, 1, -0.01)")
    through(decant, mysql, kind)
    assert mysql("SELECT * FROM back ORDER BY id") == mysql("SELECT * FROM t ORDER BY id")
    assert mysql("DESCRIBE back") == mysql("DESCRIBE t")


@pytest.mark.parametrize("kind", FORMATS)
def test_sqlite_comes_back_as_it_was(decant, sqlite, kind):
    sqlite(
        "CREATE TABLE t (id integer PRIMARY KEY, small smallint, r real, s text, b blob, "
        "d decimal(10,2), day date, at datetime, flag boolean)"
    )
    sqlite(
        "INSERT INTO t VALUES (-9223372036854775808, 9223372036854775807, 1e999, "
        "'a' || char(0, 10), x'00', 1.25, '2020-02-29', '2020-02-29 01:02:03', 1), "
        "(0, 0, 0.1, '', x'', 3, NULL, NULL, 0)"
    )
    through(decant, sqlite, kind)
    assert sqlite("SELECT * FROM back ORDER BY id") == sqlite("SELECT * FROM t ORDER BY id")


def test_duckdb_reads_the_types_and_values_of_parquet(decant, postgres):
    postgres(POSTGRES_TABLE)
    wanted = "id,s,i,d,d38,wide,f,b,day,ts,tz,bin"
    decant("copy", postgres.url, "t.parquet", "--table", "t", "--columns", wanted)
    assert column_types(decant, "t.parquet") == [
        *("BIGINT", "SMALLINT", "INTEGER", "DECIMAL(9,2)", "DECIMAL(38,10)", "VARCHAR", "DOUBLE"),
        *("BOOLEAN", "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "BLOB"),
    ]
    texts = "SELECT COLUMNS(*)::varchar FROM 't.parquet' WHERE id = {}"
    assert duckdb(decant, texts.format(2**63 - 1))[0] == (
        *(str(2**63 - 1), "32767", "2147483647", "0.01", "9" * 28 + "." + "9" * 10),
        *("-" + "9" * 30 + ".5" + "0" * 29, "1.7976931348623157e+308", "true", "5874897-12-31"),
        *("9999-12-31 23:59:59.999999", "2024-10-27 00:30:00+00", r"\x00\xFF\x0A\x22"),
    )
    assert duckdb(decant, texts.format(1))[0][8:11] == ("infinity", "-infinity", "infinity")
    required = "SELECT name FROM parquet_schema('t.parquet') WHERE repetition_type = 'REQUIRED'"
    assert duckdb(decant, required + " AND type IS NOT NULL") == [("id",), ("s",)]


def test_a_declared_sqlite_decimal_is_a_parquet_decimal(decant, sqlite):
    sqlite("CREATE TABLE t (declared decimal(10,2), free numeric)")
    decant("copy", sqlite.url, "t.parquet", "--table", "t")
    assert column_types(decant, "t.parquet") == ["DECIMAL(10,2)", "VARCHAR"]


def test_unsigned_64_bits_are_a_parquet_type(decant, mysql):
    mysql("CREATE TABLE t AS SELECT CAST(18446744073709551615 AS unsigned) n")
    decant("copy", mysql.url, "t.parquet", "--table", "t")
    assert duckdb(decant, "SELECT typeof(n), n::varchar FROM 't.parquet'") == [
        ("UBIGINT", "18446744073709551615")
    ]


def test_the_text_formats_are_plain(decant, postgres):
    postgres(
        r"""CREATE TABLE t AS SELECT * FROM (VALUES
        (12345678901234567890.10, 'NaN'::float8, E'a\n"b"', '\x00'::bytea, true,
         '2020-01-02 03:04:05.6+01'::timestamptz),
        (NULL, 0.1, '', NULL, NULL, NULL)) v (n, f, s, b, ok, at)"""
    )
    decant("copy", postgres.url, "t.csv", "--table", "t")
    decant("copy", postgres.url, "t.jsonl.gz", "--table", "t")
    assert (decant.folder / "t.csv").read_text() == (
        'n,f,s,b,ok,at\n12345678901234567890.10,NaN,"a\n""b""",\\x00,true,2020-01-02T02:04:05.6Z\n'
        ',0.1,"",,,\n'
    )
    lines = gzip.decompress((decant.folder / "t.jsonl.gz").read_bytes()).splitlines()
    assert [list(json.loads(line, parse_float=str).values()) for line in lines] == [
        ["12345678901234567890.10", "NaN", 'a\n"b"', "\\x00", True, "2020-01-02T02:04:05.6Z"],
        [None, "0.1", "", None, None, None],
    ]


@pytest.mark.parametrize("options", [[], ["--no-header"], ["--null-text", "NA"]])
def test_nulls_of_one_column_are_rows(decant, sqlite, options):
    sqlite("CREATE TABLE t (v text)")
    sqlite("INSERT INTO t VALUES (NULL), (''), (' '), (NULL), (NULL)")
    decant("copy", sqlite.url, "t.csv", "--table", "t", *options)
    decant("copy", "t.csv", sqlite.url, "--into", "back")
    assert sqlite("SELECT * FROM back") == sqlite("SELECT * FROM t")


def test_a_chosen_dialect_is_written_and_remembered(decant, postgres):
    postgres("CREATE TABLE t AS SELECT 'é;' s, 1.50 n, date '2020-01-31' d, NULL::int i")
    dialect = ["--separator", ";", "--charset", "latin1", "--decimal", ",", "--null-text", "NA"]
    decant("copy", postgres.url, "t.csv", "--table", "t", *dialect, "--date-format", "dd.MM.yyyy")
    decant("copy", postgres.url, "t.csv", "--table", "t", "--mode", "append")
    row = b'"\xe9;";1,50;31.01.2020;NA\n'
    assert (decant.folder / "t.csv").read_bytes() == b"s;n;d;i\n" + row * 2
    decant("copy", "t.csv", postgres.url, "--into", "back")
    assert postgres("TABLE back") == postgres("TABLE t") * 2


def test_noted_types_do_not_outlive_their_file(decant, sqlite):
    sqlite("CREATE TABLE t AS SELECT 123 AS v")
    decant("copy", sqlite.url, "t.csv", "--table", "t")
    decant.write("t.csv", "v\n007\n")
    decant("copy", "t.csv", sqlite.url, "--into", "back")
    assert sqlite("SELECT * FROM back") == [("007",)]


@pytest.mark.parametrize(
    ("values", "target", "options"),
    [
        ("(1::numeric(5,2)), ('NaN'::numeric(5,2))", "t.parquet", []),
        ("(timestamp '2000-01-01'), ('294276-01-01')", "t.parquet", []),
        ("('a'), ('😀')", "t.csv", ["--charset", "latin1"]),
        ("('a'), ('NA')", "t.csv", ["--null-text", "NA"]),
        ("(date '2000-01-01'), ('2000-01-02')", "t.csv", ["--date-format", "MM/yyyy"]),
    ],
)
def test_a_value_that_would_change_is_named(decant, postgres, values, target, options):
    postgres(f"CREATE TABLE t AS SELECT * FROM (VALUES {values}) x (v)")
    log = decant("copy", postgres.url, target, "--table", "t", *options, status=1).log
    assert 'row 2, column "v"' in log
    assert names_in(decant.folder) == ["_decant"]


def test_parquet_of_another_program(decant, postgres):
    values = {
        "(-128)::tinyint": ("smallint", "-128"),
        "255::utinyint": ("smallint", "255"),
        "4294967295::uinteger": ("bigint", "4294967295"),
        "18446744073709551615::ubigint": ("numeric", "18446744073709551615"),
        "0.1::float": ("real", "0.1"),
        "(-0.05)::decimal(4,2)": ("numeric", "-0.05"),
        "(-1.5)::decimal(30,3)": ("numeric", "-1.500"),
        "time '01:02:00.5'": ("time without time zone", "01:02:00.5"),
        "time '10:00:00'": ("time without time zone", "10:00:00"),
        "timestamp_ms '1969-12-31 23:59:59.9'": (
            "timestamp without time zone",
            "1969-12-31 23:59:59.9",
        ),
        "timestamp_ns '2020-01-01'": ("timestamp without time zone", "2020-01-01 00:00:00"),
        "date 'infinity'": ("date", "infinity"),
        "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid": (
            "uuid",
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
        ),
        "'b'::enum('a', 'b')": ("text", "b"),
        "'[1]'::json": ("json", "[1]"),
    }
    columns = ", ".join(f"{value} c{number}" for number, value in enumerate(values))
    duckdb(decant, f"COPY (SELECT {columns}) TO 't.parquet' (COMPRESSION zstd)")
    decant("copy", "t.parquet", postgres.url)
    for number, expected in enumerate(values.values()):
        assert postgres(f"SELECT pg_typeof(c{number})::text, c{number}::text FROM t") == [expected]


def test_nanoseconds_and_many_row_groups_pass_through_parquet(decant):
    rows = "SELECT i, make_timestamp_ns(i) t, nullif(i % 3, 0)::varchar s FROM range(30000) r(i)"
    duckdb(decant, f"COPY ({rows}) TO 'a.parquet' (ROW_GROUP_SIZE 4096)")
    decant("copy", "a.parquet", "b.parquet")
    assert duckdb(decant, "FROM 'b.parquet'") == duckdb(decant, rows)


def test_nested_and_damaged_parquet_are_refused(decant):
    duckdb(decant, "COPY (SELECT [1] AS list, {a: 1, b: 2} AS s, 3 AS n) TO 't.parquet'")
    assert 'column "list" is nested' in decant("copy", "t.parquet", "out", status=1).log
    decant("copy", "t.parquet", "out", "--columns", "n")
    assert table_rows(decant, "out/t") == [(3,)]
    decant.write("cut.parquet", (decant.folder / "t.parquet").read_bytes()[:-20])
    assert "cut.parquet as Parquet" in decant("copy", "cut.parquet", "o", status=1).log


def test_the_tables_of_a_folder(decant, sqlite):
    decant.write("in/a.csv.gz", gzip.compress(b"x\n1\n"))
    decant.write("in/b.ndjson", '{"x": 2}')
    decant.write("in/c/1.tsv", "x\ty\n3\ta,b\n")
    decant.write("in/c/2.tsv", "z\tX\nnew\t4.5\n")
    for name in ("in/c/_SUCCESS", "in/c/.1.crc", "in/_old.csv", "in/notes.txt", "in/docs/a.md"):
        decant.write(name, "no data")
    decant("copy", "in", sqlite.url, "--all")
    assert sqlite("SELECT name FROM sqlite_schema ORDER BY 1") == [("a",), ("b",), ("c",)]
    assert sqlite("SELECT * FROM c") == [(3, "a,b", None), (4.5, None, "new")]
    assert names_in(decant.folder / "in") == [
        *("_old.csv", "a.csv.gz", "b.ndjson", "c", "docs", "notes.txt")
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("in/t/b.jsonl", "both csv and jsonl"),
        ("in/t/year=2020/b.csv", "is a folder"),
        ("in/t/part-m-00000", "not Parquet, CSV, JSON Lines or a workbook"),
        ("in/t.csv", "would be the table"),
    ],
)
def test_no_file_of_a_table_is_passed_over(decant, name, cause):
    decant.write("in/t/a.csv", "x\n1\n")
    decant.write(name, "x\n1\n")
    assert cause in decant("copy", "in", "out", "--all", status=1).log


def test_columns_and_filters_apply_and_queries_do_not(decant):
    decant.write("t.csv", "id,name,n\n1,a,5\n2,b,10\n3,c,\n")
    decant("copy", "t.csv", "out", "--columns", "NAME,id", "--where", "n < 10")
    assert table_rows(decant, "out/t") == [("a", 1)]
    log = decant("copy", "t.csv", "o", "--query", "SELECT 1", "--into", "q", status=1).log
    assert "a query needs a database" in log


def test_a_table_name_stays_in_its_folder(decant, sqlite):
    decant.write("t.csv", "x\n1\n")
    names = ["%2F", "..", "../up", "/etc", "_decant"]
    for name in names:
        decant("copy", "t.csv", "deep/out", "--into", name)
    assert names_in(decant.folder / "deep") == ["out"]
    decant("copy", "deep/out", sqlite.url, "--all")
    assert sqlite("SELECT name FROM sqlite_schema ORDER BY 1") == [(name,) for name in names]
