"""Every value that `decant copy` moves between databases arrives exactly, or the copy fails."""

import os
from datetime import date, datetime
from decimal import Decimal
from urllib.parse import urlsplit

import pytest

TEXT = "é😀 \\N \t\r\n'\"\\"
HUGE = "1" + "0" * 70 + ".000000000000000000000000000000000001"

# A type, and values at its extremes that all three databases can hold.
POSTGRES = {
    "smallint": ["-32768", "32767"],
    "integer": ["-2147483648", "2147483647"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "numeric(10,2)": ["-99999999.99", "0.10"],
    "numeric(24,6)": ["999999999999999999.999999", "-0.000001"],
    "numeric(120,36)": [HUGE, "NaN"],
    "numeric(5,-2)": ["9999900", "0"],
    "real": ["3.4028235e38", "1.1", "1e-45"],
    "double precision": ["1.7976931348623157e308", "5e-324", "0.30000000000000004"],
    "boolean": ["true", "false"],
    "char(5)": ["ab", ""],
    "varchar(12)": ["a  ", "😀" * 12, ""],
    "text": [TEXT, "x" * 70_000, "007"],
    "bytea": ["\\x00ff5c0a", "\\x"],
    "bit(1)": ["0", "1"],
    "bit(10)": ["0000000001", "1111111111"],
    "bit varying": ["001", ""],
    "date": ["0001-01-01", "9999-12-31", "1582-10-10"],
    "time": ["00:00:00.000001", "24:00:00"],
    "timetz": ["01:02:03+05:45"],
    "timestamp": ["0001-01-01", "9999-12-31 23:59:59.999999", "2021-03-28 02:30:00"],
    "timestamptz": ["2021-10-31 02:30:00+02", "2021-10-31 02:30:00+01", "1800-01-01 00:00Z"],
    "interval": ["1 year 2 mons -3 days 04:05:06.000007"],
    "uuid": ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"],
    "json": ['{"b": 1,  "a": 1.10, "a": 2}'],
    "jsonb": ['{"n": 123456789012345678901234567890.5}'],
    "integer[]": ["{1,NULL,3}", "[0:1]={1,2}"],
    "numeric(4,1)[]": ["{1.5}"],
    "inet": ["10.0.0.1", "10.0.0.0/8"],
    "money": ["-92233720368547758.08"],
    "mood": ["sad"],
    "amount": ["1.25"],
}
POSTGRES_TYPES = "CREATE TYPE mood AS ENUM ('sad'); CREATE DOMAIN amount AS numeric(6,2)"

MYSQL = {
    "tinyint(1)": [-128, 127],
    "tinyint unsigned": [0, 255],
    "smallint unsigned": [65535],
    "mediumint": [-8388608],
    "int unsigned": [4294967295],
    "bigint": [-(2**63), 2**63 - 1],
    "bigint unsigned": [0, 2**64 - 1],
    "decimal(65,30)": ["9" * 35 + "." + "9" * 30, "-0." + "0" * 29 + "1"],
    "float": [3.402823466e38, 1.2345678, 16777216],
    "double": [1.7976931348623157e308, 0.1 + 0.2],
    "bit(1)": [0, 1],
    "bit(12)": [1, 4095],
    "bit(64)": [2**64 - 1, 48],
    "year": [0, 1901, 2155],
    "char(4)": ["ab", ""],
    "varchar(5) charset latin1": ["é€ ", ""],
    "text charset latin1": ["é" * 65535],
    "longtext": [TEXT],
    "binary(3)": [b"\0a"],
    "varbinary(9)": [b"\xff\0\\\n", b""],
    "blob": [bytes(range(256))],
    "date": ["0001-01-01", "9999-12-31"],
    "time(6)": ["-838:59:59", "838:59:58.999999", "00:00:00"],
    "datetime(6)": ["0001-01-01", "9999-12-31 23:59:59.999999", "2021-03-28 02:30:00"],
    "timestamp(3) NULL": ["1971-01-01 00:00:01", "2038-01-18 03:14:07.999"],
    "json": ['{"a": [1, 2.5, 18446744073709551615, "é"]}'],
    "enum('2','1','it''s','')": ["1", "it's", ""],
    "set('a','b')": ["a,b", ""],
}

SQLITE = {
    "integer": [-(2**63), 2**63 - 1],
    "tinyint": [2**40],
    "real": [1.7976931348623157e308, 0.1 + 0.2, 5e-324],
    "decimal(4,1)": [123456.789, 7],
    "varchar(3)": ["longer than three ", ""],
    "text": [TEXT, "007"],
    "blob": [b"\0\xff", b""],
    "boolean": [0, 1],
    "date": ["0001-01-01", "9999-12-31"],
    "timestamp": ["2021-03-28 02:30:00.000001"],
    "": [1, 2**62],
}


def is_sqlite(database):
    return database.url.startswith("sqlite")


def fill(database, table, types):
    """A column for each type, a row for each of its values, and one of NULLs."""
    columns = ", ".join(f"c{i} {name}" for i, name in enumerate(types))
    database(f"CREATE TABLE {table} (id integer PRIMARY KEY, {columns})")
    marks = ", ".join(["?" if is_sqlite(database) else "%s"] * (len(types) + 1))
    # Enough rows for MySQL's bulk load.
    for row in range(20):
        values = [each[row % 4] if row % 4 < len(each) else None for each in types.values()]
        database(f"INSERT INTO {table} VALUES ({marks})", row, *values)


def stored(database, table, types):
    """The rows in a form that hides no difference."""
    if database.url.startswith("postgres"):
        return database(f"SELECT t::text FROM {table} t ORDER BY id")
    columns = (f"c{i} + 0e0" if name == "float" else f"c{i}" for i, name in enumerate(types))
    return database(f"SELECT {', '.join(columns)} FROM {table} ORDER BY id")


def copy(decant, source, target, *args, status=0, **options):
    return decant("copy", source.url, target.url, *args, status=status, **options)


def column_types(database, table):
    if is_sqlite(database):
        return [row[2].lower() for row in database(f"PRAGMA table_info({table})")]
    if database.url.startswith("mysql"):
        return [row[1] for row in database(f"SHOW COLUMNS FROM {table}")]
    rows = database(
        "SELECT format_type(atttypid, atttypmod) FROM pg_attribute "
        f"WHERE attrelid = '{table}'::regclass AND attnum > 0 ORDER BY attnum"
    )
    return [row[0] for row in rows]


@pytest.mark.parametrize("there", ["postgres", "mysql", "sqlite"])
@pytest.mark.parametrize("home", ["postgres", "mysql", "sqlite"])
def test_every_type_goes_there_and_back(decant, request, home, there):
    types = {"postgres": POSTGRES, "mysql": MYSQL, "sqlite": SQLITE}[home]
    source, target = request.getfixturevalue(home), request.getfixturevalue(there)
    if home == "postgres":
        source(POSTGRES_TYPES)
    if "postgres" in (home, there):
        server = request.getfixturevalue("postgres")
        name = urlsplit(server.url).path[1:]
        server(f"ALTER DATABASE {name} SET TimeZone = 'Asia/Kathmandu'")
        server(f"ALTER DATABASE {name} SET DateStyle = 'German'")
        server(f"ALTER DATABASE {name} SET IntervalStyle = 'sql_standard'")
    for table in ("first", "back"):
        fill(source, table, types)
    expected = stored(source, "first", types)
    zone = {"TZ": "Europe/Berlin"}

    copy(decant, source, target, "--table", "first", "--into", "moved", env=zone)
    if home == there:
        assert column_types(target, "moved") == column_types(source, "first")
    for mode in ("replace", "merge"):
        source("UPDATE back SET c0 = 1, c4 = NULL")
        source("DELETE FROM back WHERE id > 9")
        copy(decant, target, source, "--table", "moved", "--into", "back", "--mode", mode, env=zone)
        assert stored(source, "back", types) == expected


def test_created_tables_have_plain_types_and_true_values(decant, postgres, mysql, sqlite):
    mysql("SET time_zone = '+05:00'")
    mysql(
        "CREATE TABLE t (id int unsigned PRIMARY KEY, big bigint unsigned, "
        "name varchar(9) NOT NULL, wall datetime, instant timestamp(3) NULL, day date, small float)"
    )
    noon = "2020-06-01 12:00:00"
    mysql("INSERT INTO t VALUES (1, %s, '', %s, %s, '2020-06-01', 1.1)", 2**64 - 1, noon, noon)
    for target in (postgres, sqlite):
        copy(decant, mysql, target, "--table", "t", env={"TZ": "America/Lima"})

    assert column_types(postgres, "t") == [
        "bigint",
        "numeric(20,0)",
        "character varying(9)",
        "timestamp(0) without time zone",
        "timestamp(3) with time zone",
        "date",
        "real",
    ]
    assert postgres("SELECT big, name, wall, instant AT TIME ZONE 'UTC', day FROM t") == [
        (2**64 - 1, "", datetime(2020, 6, 1, 12), datetime(2020, 6, 1, 7), date(2020, 6, 1))
    ]
    assert postgres(
        "SELECT attname FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 "
        "AND attnotnull ORDER BY 1"
    ) == [("id",), ("name",)]
    assert postgres("SELECT conname FROM pg_constraint WHERE conname = 't_pkey'")
    assert sqlite("SELECT * FROM t") == [
        (1, str(2**64 - 1), "", noon, "2020-06-01 07:00:00", "2020-06-01", 1.1)
    ]


@pytest.mark.parametrize("there", ["postgres", "sqlite"])
def test_values_that_mysql_lacks(decant, request, postgres, there):
    types = {
        "numeric": ["NaN", "-Infinity", HUGE],
        "double precision": ["Infinity", "-Infinity"],
        "date": ["infinity", "4713-01-01 BC", "5874897-12-31"],
        "timestamptz": ["-infinity", "0044-03-15 12:00Z BC", "294276-12-31 23:59:59.999999Z"],
    }
    target = request.getfixturevalue(there)
    for table in ("first", "back"):
        fill(postgres, table, types)
    copy(decant, postgres, target, "--table", "first", "--into", "moved")
    postgres("DELETE FROM back")
    copy(decant, target, postgres, "--table", "moved", "--into", "back")
    assert stored(postgres, "back", types) == stored(postgres, "first", types)


def test_a_type_that_the_target_lacks_becomes_what_it_is_made_of(decant, postgres):
    other = urlsplit(postgres.url).path[1:] + "_other"
    postgres(POSTGRES_TYPES)
    postgres("CREATE DOMAIN moment AS timestamptz")
    postgres("CREATE TABLE t (m mood, a amount, ms mood[], seen moment)")
    postgres(f"CREATE DATABASE {other}")
    try:
        plan = decant("copy", postgres.url, postgres.url + "_other", "--table", "t", "--dry-run")
    finally:
        postgres(f"DROP DATABASE {other} WITH (FORCE)")
    assert '"m" text, "a" numeric(6,2), "ms" text, "seen" timestamp with time zone' in plan.out


# The source's type and value in PostgreSQL, and a column that would not keep the value.
CHANGED = {
    "postgres": [
        ("numeric", "1.005", "numeric(5,2)"),
        ("numeric", "1.5", "integer"),
        ("numeric", "150", "numeric(5,-2)"),
        ("float8", "1.5", "bigint"),
        ("float8", "0.123456789012", "real"),
        ("bigint", "9007199254740993", "float8"),
        ("bigint", "40000", "smallint"),
        ("integer", "2", "boolean"),
        ("timestamp", "2020-01-01 00:00:00.5", "timestamp(0)"),
        ("timestamp", "2020-01-01 10:00", "date"),
        ("time", "10:00:00.25", "time(1)"),
        ("text", "abc  ", "varchar(3)"),
        ("text", "a ", "char(3)"),
        ("text", "1,213", "numeric"),
        ("text", "today", "date"),
        ("numeric[]", "{1.25}", "numeric(3,1)[]"),
        ("interval", "1.5 seconds", "interval(0)"),
        ("numeric", "1.005", "money"),
        ("text", None, "text NOT NULL"),
    ],
    "mysql": [
        ("numeric", "1.005", "decimal(5,2)"),
        ("numeric", "NaN", "decimal(5,2)"),
        ("float8", "Infinity", "double"),
        ("float8", "1.255", "double(5,2)"),
        ("float8", "0.123456789012", "float"),
        ("integer", "-1", "int unsigned"),
        ("integer", "5", "year"),
        ("timestamp", "2020-01-01 00:00:00.5", "datetime"),
        ("timestamp", "2020-01-01 10:00", "date"),
        ("timestamptz", "2040-01-01", "timestamp NULL"),
        ("date", "infinity", "date"),
        ("text", "a ", "char(3)"),
        ("text", "abc  ", "varchar(3)"),
        ("text", "😀", "varchar(3) charset utf8mb3"),
        ("text", "Ж", "text charset latin1"),
        ("text", "A", "enum('a')"),
        ("text", "b,a", "set('a','b')"),
        ("text", "1,213", "int"),
        ("bytea", "a", "binary(2)"),
        ("jsonb", "[0.12345678901234567890123]", "json"),
    ],
    "sqlite": [
        ("numeric", "0.12345678901234567890123", "decimal(30,25)"),
        ("float8", "NaN", "real"),
        ("bigint", "9007199254740993", "real"),
        ("text", "007", "string"),
        ("text", "1,213", "numeric"),
    ],
}


@pytest.mark.parametrize("there", CHANGED)
@pytest.mark.parametrize("mode", ["append", "merge"])
def test_a_value_that_would_change_is_refused(decant, request, postgres, there, mode):
    target = request.getfixturevalue(there)
    postgres("CREATE SCHEMA source")
    for i, (given, value, column) in enumerate(CHANGED[there]):
        postgres(f"CREATE TABLE source.t{i} (id integer PRIMARY KEY, v {given})")
        postgres(f"INSERT INTO source.t{i} VALUES (77, %s)", value)
        target(f"CREATE TABLE t{i} (id integer PRIMARY KEY, v {column})")
        if "NOT NULL" not in column:
            target(f"INSERT INTO t{i} (id) VALUES (1)")

    log = copy(decant, postgres, target, "--table", "source.*", "--mode", mode, status=1).log

    for i, case in enumerate(CHANGED[there]):
        named = [line for line in log.splitlines() if "row 1 (id = 77)" in line]
        lines = [line for line in named if any(f"t{i}{end}" in line for end in ', "`')]
        assert any(f"{quote}v{quote}" in line for line in lines for quote in "\"'`"), (case, log)
        assert target(f"SELECT id FROM t{i} WHERE id = 77") == []


def test_values_that_fit_go_into_other_types(decant, sqlite, database):
    sqlite("CREATE TABLE given (a text, b real, c timestamp, d integer, e text, f text)")
    sqlite("INSERT INTO given VALUES ('1.500', 3.0, '2020-01-02 00:00:00', 12, '', '2020-01-02')")
    database(
        "CREATE TABLE t (a decimal(3,1), b smallint, c date, d varchar(2), "
        "e char(1) NOT NULL, f date)"
    )
    copy(decant, sqlite, database, "--table", "given", "--into", "t")
    ((a, b, c, d, e, f),) = database("SELECT * FROM t")
    assert (a, b, str(c), d, e.strip(), str(f)) == (1.5, 3, "2020-01-02", "12", "", "2020-01-02")


@pytest.mark.parametrize("mode", ["append", "merge"])
def test_the_servers_own_refusal_names_row_and_column(decant, sqlite, postgres, mode):
    sqlite("CREATE TABLE t (id integer PRIMARY KEY, host text)")
    sqlite("INSERT INTO t VALUES (1, '10.0.0.1'), (8, 'no address')")
    postgres("CREATE TABLE t (id integer PRIMARY KEY, host inet); INSERT INTO t VALUES (0)")
    log = copy(decant, sqlite, postgres, "--table", "t", "--mode", mode, status=1).log
    assert "row 2 (id = 8)" in log
    assert '"host"' in log


def test_a_zero_byte_in_text(decant, mysql, postgres, sqlite):
    mysql("CREATE TABLE t (id int PRIMARY KEY, v text)")
    mysql("INSERT INTO t VALUES (1, 'fine'), (5, %s)", "a\0b")
    copy(decant, mysql, sqlite, "--table", "t")
    assert sqlite("SELECT v FROM t WHERE id = 5") == [("a\0b",)]
    log = copy(decant, mysql, postgres, "--table", "t", status=1).log
    assert 'row 2 (id = 5), column "v"' in log
    assert postgres("SELECT to_regclass('t')") == [(None,)]


def test_a_zero_date_is_refused_with_the_option_that_maps_it(decant, mysql, postgres):
    mysql("SET sql_mode = ''")
    mysql("CREATE TABLE t (id int PRIMARY KEY, born datetime NOT NULL)")
    mysql("INSERT INTO t VALUES (1, '2020-01-01'), (9, '0000-00-00 12:00:00')")
    log = copy(decant, mysql, postgres, "--table", "t", status=1).log
    for words in ("row 2", "id = 9", '"born"', "zeroDateTimeBehavior=convertToNull"):
        assert words in log

    decant("copy", mysql.url + "?zeroDateTimeBehavior=convertToNull", postgres.url, "--table", "t")
    assert postgres("SELECT id FROM t WHERE born IS NULL") == [(9,)]


def test_seconds_since_1970_are_not_taken_for_milliseconds(decant, sqlite, postgres):
    sqlite("CREATE TABLE t (id integer PRIMARY KEY, at datetime)")
    sqlite("INSERT INTO t VALUES (1, 1700000000000), (4, 1700000000)")
    log = copy(decant, sqlite, postgres, "--table", "t", status=1).log
    assert "id = 4" in log
    assert "unixepoch" in log


def test_a_decimal_keeps_its_scale_after_many_whole_values(decant, postgres, mysql):
    postgres("CREATE TABLE t AS SELECT n::numeric(24,6) v FROM generate_series(1, 10000) n")
    postgres("INSERT INTO t VALUES (123456789012345678.123456)")
    copy(decant, postgres, mysql, "--table", "t")
    assert column_types(mysql, "t") == ["decimal(24,6)"]
    assert mysql("SELECT max(v) FROM t") == [(Decimal("123456789012345678.123456"),)]


def test_text_keys_stay_distinct_in_mysql(decant, postgres, mysql):
    keys = ["a", "A", "á", "a ", "", " ", "k" * 300]
    postgres("CREATE TABLE t (k text, j varchar(2000), b bytea, n int, PRIMARY KEY (k, j, b))")
    postgres("INSERT INTO t SELECT k, 'j', 'b', 1 FROM unnest(%s::text[]) k", keys[:-1])
    postgres("CREATE TABLE u AS SELECT unnest(%s::text[]) k", keys)
    postgres("ALTER TABLE u ADD PRIMARY KEY (k)")
    copy(decant, postgres, mysql, "--all")
    postgres("UPDATE t SET n = 2 WHERE k = 'a '")
    copy(decant, postgres, mysql, "--all", "--mode", "merge")
    assert sorted(mysql("SELECT k, n FROM t")) == sorted(postgres("SELECT k, n FROM t"))
    assert sorted(mysql("SELECT k FROM u")) == sorted((key,) for key in keys)


@pytest.mark.parametrize(("count", "size"), [(12, 4000), (80, 50)])
def test_a_wide_table_fits_mysql(decant, postgres, mysql, count, size):
    columns = ", ".join(f"repeat('😀', {size})::varchar({size}) c{i}" for i in range(count))
    postgres(f"CREATE TABLE t AS SELECT {columns}")
    copy(decant, postgres, mysql, "--table", "t")
    assert mysql("SELECT * FROM t") == postgres("SELECT * FROM t")


def test_through_odbc_in_both_directions(decant, postgres):
    url = urlsplit(postgres.url)
    odbc = (
        f"odbc:Driver={os.environ['DECANT_TEST_ODBC_DRIVER']};Server={url.hostname};"
        f"Port={url.port};Database={url.path[1:]};Uid={url.username};Pwd={url.password}"
    )
    postgres(POSTGRES_TYPES)
    types = POSTGRES | {"numeric": [HUGE, "9" * 500]}
    fill(postgres, "first", types)
    expected = stored(postgres, "first", types)

    decant("copy", odbc, postgres.url, "--table", "first", "--into", "read")
    assert stored(postgres, "read", types) == expected
    postgres("CREATE TABLE far AS SELECT 'infinity'::timestamp a, '0044-03-15 BC'::date b")
    decant("copy", odbc, postgres.url, "--table", "far", "--into", "near")
    assert postgres("SELECT a::text, b::text FROM near") == [("infinity", "0044-03-15 BC")]
    postgres("ALTER TABLE far ADD id serial")
    decant("copy", odbc, postgres.url, "--table=far", "--into=later", "--incremental=id")
    assert postgres("SELECT a::text, b::text FROM later") == [("infinity", "0044-03-15 BC")]

    for mode in ("append", "merge", "replace"):
        decant("copy", postgres.url, odbc, "--table", "first", "--into", "put", "--mode", mode)
        assert stored(postgres, "put", types) == expected
        postgres("UPDATE put SET c0 = 1")
