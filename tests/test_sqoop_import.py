"""`decant sqoop import` gives Sqoop's files, types and log lines."""

import bz2
import gzip
import re
import shutil
import zlib
from decimal import Decimal

import pytest
from avro_files import read_avro
from copied_files import column_types, duckdb, names_in
from sqoop_calls import jdbc, lines_in, log_in, password_of
from sqoop_imports import Nightly, last_value_in, parts_in, run_import

APPEND = ["--incremental", "append", "--check-column", "id"]
MODIFIED = ["--incremental", "lastmodified", "--check-column", "at"]


def numbers(postgres, count, first=1):
    postgres("CREATE TABLE IF NOT EXISTS t (id int PRIMARY KEY, name text)")
    postgres(f"INSERT INTO t SELECT n, 'n' || n FROM generate_series({first}, {count}) n")


def ids_in(decant, folder="out"):
    parts = parts_in(decant, folder)
    return [[int(line.split(",")[0]) for line in part.splitlines()] for part in parts]


def stamped(postgres):
    postgres("CREATE TABLE t (id int PRIMARY KEY, name text, at timestamp(3))")
    postgres("INSERT INTO t VALUES (1, 'a,\"1', '2020-01-01'), (2, NULL, '2020-01-02')")


@pytest.mark.parametrize(
    ("count", "flags", "expected"),
    [
        (10, [], [[1, 2, 3], [4, 5], [6, 7], [8, 9, 10]]),
        (5, [], [[1], [2], [3], [4], [5]]),
        (1, [], [[1]]),
        (7, ["-m", 1, "--split-limit", 2], [[1, 2], [3, 4], [5, 6, 7]]),
        (9, ["-m2", "--boundary-query", "SELECT 3, 6"], [[3, 4], [5, 6]]),
        (6, ["-m", 2, "--where", "id > 2"], [[3, 4], [5, 6]]),
    ],
)
def test_rows_are_split_as_sqoop_splits_them(decant, postgres, count, flags, expected):
    numbers(postgres, count)
    log = run_import(decant, postgres, *flags).log
    assert ids_in(decant) == expected
    words = f"INFO mapreduce.ImportJobBase: Retrieved {sum(map(len, expected))} records"
    line = rf"^\d\d/\d\d/\d\d [\d:]{{8}} {words}\.$"
    assert re.search(line, log, re.MULTILINE)


@pytest.mark.parametrize("column", ["day", "at", "amount", "flag"])
def test_a_split_column_of_any_type_need_not_be_imported(decant, postgres, column):
    postgres(
        "CREATE TABLE t AS SELECT n AS id, date '2020-01-01' + 2 * n AS day, n * 1.5 AS amount, "
        "timestamp '2020-01-01' + n * interval '1h' AS at, n > 2 AS flag "
        "FROM generate_series(1, 4) n"
    )
    run_import(decant, postgres, "-m", 2, "--split-by", column, "--columns", "id")
    assert parts_in(decant) == ["1\n2\n", "3\n4\n"]


def test_a_query_is_split_by_a_qualified_column_or_an_expression(decant, mysql):
    mysql("CREATE TABLE t (id int PRIMARY KEY)")
    mysql("INSERT INTO t VALUES (1), (2), (3), (4)")
    query = ["-e", "SELECT a.id, a.id * 2 AS twice FROM t a WHERE $CONDITIONS", "-m", 2]
    run_import(decant, mysql, *query, "--split-by", "a.id", table=None)
    assert parts_in(decant) == ["1,2\n2,4\n", "3,6\n4,8\n"]
    run_import(decant, mysql, *query, "--split-by", "MOD(id, 2)", table=None, into="mod")
    assert lines_in(decant.folder / "mod") == ["1,2", "2,4", "3,6", "4,8"]


def test_an_existing_folder_is_refused_extended_or_replaced(decant, postgres):
    numbers(postgres, 2)
    decant.write("out/part-r-00007.gz", b"")
    decant.write("out/old/file", "")
    assert "already exists" in run_import(decant, postgres, status=1).log
    run_import(decant, postgres, "-m", 1, "--append")
    assert names_in(decant.folder / "out") == ["old", "part-m-00008", "part-r-00007.gz"]
    assert (
        "validated" in run_import(decant, postgres, "-m1", "--delete-target-dir", "--validate").log
    )
    assert names_in(decant.folder / "out") == ["_SUCCESS", "part-m-00000"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--mysql-delimiters"], "'a,b',it\\'s \"x\",null\n"),
        (["--enclosed-by", '"', "--escaped-by", '"'], '"a,b","it\'s ""x""","null"\n'),
        (["--fields-terminated-by", r"\0x7c", "--null-string", r"\\N"], 'a,b|it\'s "x"|\\N\n'),
        (["--fields-terminated-by", " ", "--escaped-by", "\\"], 'a,b it\'s\\ "x" null\n'),
    ],
)
def test_delimiters(decant, postgres, flags, expected):
    postgres("""CREATE TABLE t AS SELECT 'a,b' AS a, 'it''s "x"' AS b, NULL::text AS c""")
    run_import(decant, postgres, "-m", 1, *flags)
    assert parts_in(decant) == [expected]


def test_values_print_as_in_java(decant, postgres):
    postgres(
        "CREATE TABLE t AS SELECT 0::numeric(12,10) AS a, 1e-4::float8 AS b, 1.1::real AS c, "
        "'2020-07-01 10:00+00'::timestamptz AS d, '01:02:03.50'::time AS e, '\\xdead'::bytea AS f, "
        "'infinity'::timestamp AS g, B'1'::bit(1) AS h, '{}'::jsonb AS i, 0.00000012 AS j"
    )
    run_import(decant, postgres, "-m", 1, env={"TZ": "Europe/Berlin"})
    rest = "1.0E-4,1.1,2020-07-01 12:00:00.0,01:02:03.5,de ad,infinity,true,{}"
    assert parts_in(decant) == [f"0.0000000000,{rest},0.00000012\n"]
    flags = ["-Dsqoop.bigdecimal.format.string=false", "--columns", "a,j", "-m", 1]
    run_import(decant, postgres, *flags, into="short")
    assert parts_in(decant, "short") == ["0E-10,1.2E-7\n"]


def test_columns_take_the_java_types_that_are_asked_for(decant, postgres):
    postgres(
        "CREATE TABLE t AS SELECT 7.00 AS a, 3 AS b, true AS c, NULL::int AS d, 2.5 AS e, "
        "'2020-07-01 10:00+00'::timestamptz AS f, date '2020-01-02' AS g"
    )
    types = "a=Long,b=Double,c=Integer,d=String,f=String,g=java.sql.Timestamp"
    run_import(decant, postgres, "-m", 1, "--map-column-java", types, "--null-string", "-")
    assert parts_in(decant) == ["7,3.0,1,-,2.5,2020-07-01 10:00:00+00,2020-01-02 00:00:00.0\n"]
    flags = ["-m", 1, "--map-column-java", "e=Integer"]
    assert (
        "column e: 2.5 does not fit" in run_import(decant, postgres, *flags, into="x", status=1).log
    )


@pytest.mark.parametrize(
    ("codec", "extension", "unpack"),
    [
        ("gzip", ".gz", gzip.decompress),
        ("org.apache.hadoop.io.compress.BZip2Codec", ".bz2", bz2.decompress),
        ("deflate", ".deflate", zlib.decompress),
        # Two sizes of Hadoop's, and then Snappy's size and the tag of a literal.
        ("org.apache.hadoop.io.compress.SnappyCodec", ".snappy", lambda data: data[10:]),
    ],
)
def test_compressed_text(decant, postgres, codec, extension, unpack):
    numbers(postgres, 2)
    run_import(decant, postgres, "-m", 1, "--compression-codec", codec)
    assert unpack((decant.folder / f"out/part-m-00000{extension}").read_bytes()) == b"1,n1\n2,n2\n"


TYPED_ROW = (1, -5, 1.5, 0.1, "-128.50", True, "é", 86_400_000, 3_723_000, 1_500, b"\xde")


def typed(postgres):
    postgres(
        'CREATE TABLE t (id int PRIMARY KEY, "2 big" bigint, class real, d float8, e numeric(9,2), '
        "f bool, g text, h date, i time, j timestamp, k bytea)"
    )
    postgres(
        "INSERT INTO t VALUES (1, -5, 1.5, 0.1, -128.5, true, 'é', '1970-01-02', '01:02:03', "
        "'1970-01-01 00:00:01.5', '\\xde')"
    )
    postgres("INSERT INTO t (id) VALUES (2)")


@pytest.mark.parametrize(
    ("flags", "codec"),
    [([], "null"), (["-z"], "deflate"), (["--compression-codec=bzip2"], "bzip2")],
)
def test_avro_has_sqoops_types(decant, postgres, flags, codec):
    typed(postgres)
    run_import(decant, postgres, "-m", 1, "--as-avrodatafile", *flags)
    schema, found, rows = read_avro(decant.folder / "out/part-m-00000.avro")
    assert (found, rows) == (codec, [TYPED_ROW, (2, *[None] * 10)])
    assert schema["fields"][1] == {
        "name": "_2big",
        "type": ["null", "long"],
        "default": None,
        "columnName": "2 big",
        "sqlType": "-5",
    }
    assert (schema["name"], schema["fields"][2]["name"]) == ("t", "_class")


def test_parquet_has_sqoops_types(decant, postgres):
    typed(postgres)
    run_import(decant, postgres, "-m", 2, "--as-parquetfile")
    expected = "INTEGER BIGINT FLOAT DOUBLE VARCHAR BOOLEAN VARCHAR BIGINT BIGINT BIGINT BLOB"
    assert " ".join(column_types(decant, "out/part-m-00000.parquet")) == expected
    rows = duckdb(
        decant, "SELECT * EXCLUDE (k) REPLACE (f::int AS f) FROM 'out/*.parquet' ORDER BY 1"
    )
    assert rows == [TYPED_ROW[:-1], (2, *[None] * 9)]


def test_decimals_may_be_logical_types(decant, postgres):
    typed(postgres)
    flags = ["-m", 1, "--columns", "e", "--where", "id = 1"]
    setting = "-Dsqoop.{}.logical_types.decimal.enable=true"
    run_import(decant, postgres, setting.format("avro"), *flags, "--as-avrodatafile")
    assert read_avro(decant.folder / "out/part-m-00000.avro")[2] == [(Decimal("-128.50"),)]
    run_import(decant, postgres, setting.format("parquet"), *flags, "--as-parquetfile", into="p")
    assert column_types(decant, "p/part-m-00000.parquet") == ["DECIMAL(9,2)"]


def test_microseconds_are_cut_only_when_asked(decant, postgres):
    postgres("CREATE TABLE t AS SELECT timestamp '1970-01-01 00:00:01.000002' AS at")
    flags = ["-m", 1, "--as-parquetfile"]
    assert "at=String" in run_import(decant, postgres, *flags, status=1).log
    run_import(decant, postgres, *flags, "--map-column-java", "at=Long")
    assert duckdb(decant, "FROM 'out/*.parquet'") == [(1000,)]


def test_an_append_goes_on_from_the_printed_value_and_another_is_a_reset(decant, postgres):
    numbers(postgres, 3)
    nightly = Nightly(decant, postgres, *APPEND, last_value="1")
    nightly()
    assert "No new rows detected since last import." in nightly().log
    numbers(postgres, 4, first=4)
    nightly()
    assert (ids_in(decant), nightly.last_value) == ([[2, 3], [4]], "4")
    nightly.last_value = "3"
    nightly()
    assert ids_in(decant) == [[2, 3], [4], [4]]


def test_a_position_follows_a_script_that_gives_each_run_a_new_folder(decant, postgres):
    numbers(postgres, 5, first=4)
    nightly = Nightly(decant, postgres, *APPEND)
    nightly(into="t/monday")
    postgres("INSERT INTO t VALUES (3, 'late'), (6, 'new')")
    nightly(into="t/tuesday")
    assert lines_in(decant.folder / "t/tuesday") == ["3,late", "6,new"]
    shutil.rmtree(decant.folder / "t/tuesday")
    nightly.last_value = "5"
    nightly(into="t/tuesday")
    assert lines_in(decant.folder / "t/tuesday") == ["3,late", "6,new"]


def test_lastmodified_appends_changes_and_lets_the_future_wait(decant, postgres):
    stamped(postgres)
    postgres("INSERT INTO t VALUES (3, 'c', now() + interval '1 hour')")
    flags = [*MODIFIED, "--append", "--columns", "id"]
    nightly = Nightly(decant, postgres, *flags, last_value="2020-01-02 00:00:00.0")
    nightly()
    postgres("UPDATE t SET at = now() AT TIME ZONE 'UTC' - interval '1s' WHERE id <> 1")
    nightly()
    assert "Retrieved 0 records." in nightly().log
    assert [sorted(part) for part in ids_in(decant)] == [[2], [2, 3]]


@pytest.mark.parametrize(
    "flags",
    [
        ["--optionally-enclosed-by", '"', "--escaped-by", "\\"],
        ["--escaped-by", "\\", "--compression-codec", "bzip2"],
        ["--as-avrodatafile", "--compression-codec", "snappy"],
        ["--as-avrodatafile", "-z"],
        ["--as-parquetfile"],
    ],
)
def test_a_merge_gives_the_files_that_a_new_import_would(decant, postgres, flags):
    stamped(postgres)
    run_import(decant, postgres, "-m", 2, *flags, into="old")
    nightly = Nightly(decant, postgres, *MODIFIED, "--merge-key", "id", *flags)
    nightly()
    postgres("UPDATE t SET name = E'two\\nlines', at = '2021-01-01' WHERE id = 2")
    postgres("INSERT INTO t VALUES (3, NULL, '2021-01-01')")
    assert "Retrieved 2 records." in nightly().log

    run_import(decant, postgres, "-m", 1, "--where", "id > 1", *flags, into="new")
    folders = ["--new-data", "new", "--onto", "old", "--target-dir", "merged"]
    decant("sqoop", "merge", *folders, "--merge-key", "id", "--class-name", "t", "--jar-file", "x")
    query = ["-e", "SELECT * FROM t WHERE $CONDITIONS ORDER BY id", "-m", 1]
    run_import(decant, postgres, *query, *flags, table=None, into="whole")

    def content(pattern):
        (path,) = decant.folder.glob(pattern)
        if path.suffix == ".parquet":
            return duckdb(decant, f"FROM '{path}'")
        if path.suffix == ".bz2":
            return bz2.decompress(path.read_bytes())
        if path.suffix != ".avro":
            return path.read_bytes()
        # The independent reader has no Snappy, which the merge tool does not write.
        if "snappy" in flags:
            plain = decant.folder / f"{path.parent.name}-plain"
            both = ["--new-data", path.parent, "--onto", path.parent, "--target-dir", plain]
            decant("sqoop", "merge", *both, "--merge-key", "id")
            path = plain / "part-r-00000.avro"
        return read_avro(path)[2]

    assert content("out/part-r-*") == content("whole/part-m-*") == content("merged/part-r-*")
    assert len(names_in(decant.folder / "out")) == 2


def test_all_tables_of_a_schema_leave_only_tables_in_the_warehouse(decant, postgres):
    postgres("CREATE SCHEMA s; CREATE TABLE other (id int); CREATE VIEW s.v AS SELECT 1")
    for name in "abc":
        postgres(f"CREATE TABLE s.{name} AS SELECT '{name}' AS x")
    flags = ["--warehouse-dir", "w", "--exclude-tables", "b", "--autoreset-to-one-mapper"]
    outcome = decant("sqoop", "import-all-tables", *log_in(postgres), *flags, "--", "--schema", "s")
    assert outcome.out == "Skipping table: b\n"
    assert names_in(decant.folder / "w") == ["a", "c"]
    assert parts_in(decant, "w/c") == ["c\n"]


def test_options_and_passwords_come_from_files(decant, postgres):
    numbers(postgres, 2)
    user = log_in(postgres)[3]
    decant.write("secret", password_of(postgres) + "\n")
    decant.write("parameters", f"user={user}\n")
    decant.write("options", f"import\n# a note\n--connect\n{jdbc(postgres)}\n--where\n'id = 2'\n")
    files = [
        "--password-file",
        f"file://{decant.folder}/secret",
        "--connection-param-file=parameters",
    ]
    outcome = decant("sqoop", "--options-file", "options", *files, "-table", "t", *APPEND)
    assert (parts_in(decant, "t"), last_value_in(outcome)) == (["2,n2\n"], "2")


@pytest.mark.parametrize(
    "flags", [["-P", "hunter2"], ["-phunter2"], ["-Phunter2"], ["--username", "--password=hunter2"]]
)
def test_a_misplaced_password_is_not_shown(decant, mysql, flags):
    log = decant("sqoop", "import", "--connect", jdbc(mysql), "--table", "t", *flags, status=1).log
    assert "Error parsing arguments" in log
    assert "hunter2" not in log


def test_what_only_steers_mysqls_own_tools_is_accepted(decant, mysql):
    mysql("CREATE TABLE t (n tinyint(1))")
    mysql("INSERT INTO t VALUES (2)")
    url = jdbc(mysql) + "?tinyInt1isBit=false&transformedBitIsBoolean=false"
    flags = ["--table", "t", "-m", 1, "--direct", "--", "--single-transaction", "--quick"]
    decant("sqoop", "import", "--connect", url, *log_in(mysql), *flags)
    assert parts_in(decant, "t") == ["2\n"]


def test_a_path_without_a_scheme_follows_hadoops_settings(decant, postgres):
    numbers(postgres, 1)
    setting = "<property><name>fs.defaultFS</name><value>s3a://bucket</value></property>"
    decant.write("conf/core-site.xml", f"<configuration>{setting}</configuration>")
    env = {"HADOOP_CONF_DIR": "conf"}
    assert "fs.defaultFS is s3a://bucket" in run_import(decant, postgres, env=env, status=1).log
    run_import(decant, postgres, env=env, into=f"file://{decant.folder}/a")
    run_import(decant, postgres, "-fs", "file:///", env=env, into="b")
    assert parts_in(decant, "a") == parts_in(decant, "b") == ["1,n1\n"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--hive-import", "--incremental", "append", "--check-column", "id"], "could double"),
        (["--hbase-table", "x"], "--hbase-table and --column-family must be set together"),
        (["--as-sequencefile"], "--as-sequencefile is not supported"),
        (["--compression-codec", "lzo"], "lzo is not supported"),
        (["--tabel", "x"], 'did you mean "--table"'),
        (["--append", "--delete-target-dir"], "cannot be used together"),
        (["--fields-terminated-by", r"\q"], "takes one character"),
        (["--", "--table-hints", "x"], "--table-hints is not supported"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(decant, flags, words):
    source = ["--connect", "sqlite:none.db", "--table", "t"]
    assert words in decant("sqoop", "import", *source, *flags, status=1).log
    assert names_in(decant.folder) == []
