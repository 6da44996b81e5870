"""Where Sqoop's import loses or changes data, decant's delivers it or writes nothing."""

import os
import signal
from contextlib import closing

import pytest
from copied_files import duckdb, names_in
from harness import wait_until
from incremental import another_session
from sqoop_calls import jdbc, lines_in, log_in
from sqoop_imports import Nightly, parts_in, run_import

APPEND = ["--incremental", "append", "--check-column", "n"]
MERGE = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id"]


@pytest.fixture
def out(decant):
    return decant.folder / "out"


@pytest.fixture(params=["postgres", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


def counted(database, rows):
    database("CREATE TABLE t (id int PRIMARY KEY, n int)")
    database(f"INSERT INTO t VALUES {rows}")


def one_text(postgres, text):
    postgres("CREATE TABLE t (id int PRIMARY KEY, body text)")
    postgres("INSERT INTO t VALUES (1, 'fine'), (7, %s)", text)


def test_an_append_delivers_a_row_that_commits_late(decant, server, out):
    counted(server, "(1, 1), (3, 3)")
    nightly = Nightly(decant, server, *APPEND)
    with closing((late := another_session(server)).connection):
        late("BEGIN")
        late("INSERT INTO t VALUES (2, 2)")
        nightly()
        late("COMMIT")
    nightly()
    assert lines_in(out) == ["1,1", "2,2", "3,3"]


def test_lastmodified_delivers_a_row_that_commits_late(decant, postgres, out):
    postgres("CREATE TABLE t (id int PRIMARY KEY, at timestamptz DEFAULT now())")
    nightly = Nightly(decant, postgres, *MERGE, "--columns", "id")
    with closing((late := another_session(postgres)).connection):
        late("BEGIN; INSERT INTO t VALUES (1)")
        postgres("INSERT INTO t VALUES (2)")
        nightly()
        late("COMMIT")
    nightly()
    assert lines_in(out) == ["1", "2"]


def test_ties_and_nulls_in_the_check_column_are_delivered_once(decant, server, out):
    counted(server, "(1, 5), (2, NULL)")
    nightly = Nightly(decant, server, *APPEND, last_value="0")
    nightly()
    server("INSERT INTO t VALUES (3, 5), (4, NULL)")
    nightly()
    nightly()
    assert lines_in(out) == ["1,5", "2,null", "3,5", "4,null"]


def test_the_nulls_that_sqoop_left_out_join_its_files(decant, postgres, out):
    counted(postgres, "(1, 5), (2, NULL)")
    out.mkdir()
    (out / "part-m-00000").write_text("1,5\n")
    Nightly(decant, postgres, *APPEND, last_value="5")()
    assert lines_in(out) == ["1,5", "2,null"]


@pytest.mark.parametrize("kind", ["--as-textfile", "--as-avrodatafile", "--as-parquetfile"])
def test_the_nulls_of_a_full_import_do_not_come_again(decant, postgres, kind):
    postgres("CREATE TABLE t (word text, n int)")
    postgres("INSERT INTO t VALUES ('a', 5), ('b', NULL), (NULL, NULL)")
    run_import(decant, postgres, "-m", 1, kind)
    postgres("INSERT INTO t VALUES ('b', NULL), ('c', 6), ('d', NULL)")
    nightly = Nightly(decant, postgres, *APPEND, kind, last_value="5")
    assert "Retrieved 3 records." in nightly().log
    assert "No new rows" in nightly().log
    postgres("CREATE TABLE back (LIKE t)")
    decant("sqoop", "export", *log_in(postgres), "--table", "back", "--export-dir", "out")
    assert postgres("TABLE back ORDER BY 1, 2") == postgres("TABLE t ORDER BY 1, 2")


def test_nulls_that_may_be_in_files_that_were_moved_away_are_told_of(decant, postgres, out):
    counted(postgres, "(1, 5), (2, NULL)")
    run_import(decant, postgres, "-m", 1)
    out.rename(decant.folder / "moved")
    nightly = Nightly(decant, postgres, *APPEND, last_value="5")
    assert "Imported 1 row with NULL in the check column" in nightly().log
    assert "with NULL" not in nightly().log


def test_a_first_import_that_is_incremental_may_be_moved_away(decant, postgres, out):
    counted(postgres, "(1, 5), (2, NULL)")
    nightly = Nightly(decant, postgres, *APPEND)
    nightly()
    out.rename(decant.folder / "moved")
    postgres("INSERT INTO t VALUES (3, NULL)")
    nightly()
    assert lines_in(out) == ["3,null"]


def test_a_full_refresh_between_increments_doubles_nothing(decant, postgres, out):
    counted(postgres, "(1, 5), (2, NULL)")
    Nightly(decant, postgres, *APPEND, last_value="0")()
    postgres("INSERT INTO t VALUES (3, 6), (4, NULL)")
    run_import(decant, postgres, "--delete-target-dir")
    postgres("INSERT INTO t VALUES (5, 7), (6, NULL)")
    Nightly(decant, postgres, *APPEND, last_value="6")()
    assert lines_in(out) == ["1,5", "2,null", "3,6", "4,null", "5,7", "6,null"]


def test_an_unreadable_old_file_does_not_hold_back_nulls(decant, postgres, out):
    counted(postgres, "(1, 5), (2, NULL)")
    decant.write("out/part-m-00000", "1,5,shifted\n")
    assert "cannot be read" in Nightly(decant, postgres, *APPEND, last_value="5")().log
    assert lines_in(out) == ["1,5,shifted", "2,null"]


def test_nulls_come_once_to_a_script_with_its_own_values_and_a_folder_a_day(decant, postgres):
    def day(folder, value):
        run_import(decant, postgres, "-m", 1, *APPEND, "--last-value", value, into=folder)
        return lines_in(decant.folder / folder)

    counted(postgres, "(1, 5), (2, NULL)")
    assert day("monday", 0) == ["1,5", "2,null"]
    postgres("INSERT INTO t VALUES (3, 15), (4, NULL)")
    assert day("tuesday", 10) == ["3,15", "4,null"]
    assert day("everything", 0) == ["1,5", "2,null", "3,15", "4,null"]


def test_a_null_in_the_split_column_is_delivered(decant, postgres):
    counted(postgres, "(1, 10), (2, NULL), (3, 20)")
    run_import(decant, postgres, "--split-by", "n", "-m", 2)
    assert parts_in(decant) == ["1,10\n", "3,20\n", "2,null\n"]


def test_a_failed_merge_keeps_the_folder_and_the_increment(decant, postgres, out):
    postgres("CREATE TABLE t (id int PRIMARY KEY, at timestamp)")
    postgres("INSERT INTO t VALUES (1, '2020-01-01')")
    nightly = Nightly(decant, postgres, *MERGE, "--columns", "id")
    nightly()
    postgres("INSERT INTO t VALUES (2, '2020-01-02')")
    broken = decant.write("out/part-m-00001", "8,9\n")
    assert "part-m-00001" in nightly(status=1).log
    assert names_in(out) == ["_SUCCESS", "part-m-00000", "part-m-00001"]
    broken.unlink()
    nightly()
    assert lines_in(out) == ["1", "2"]


@pytest.mark.parametrize(("keys", "words"), [("2, 2", "two new rows"), ("NULL", "is NULL")])
def test_a_merge_key_must_tell_the_new_rows_apart(decant, postgres, out, keys, words):
    postgres("CREATE TABLE t AS SELECT 1 AS id, timestamp '2020-01-01' AS at")
    nightly = Nightly(decant, postgres, *MERGE, "--columns", "id")
    nightly()
    postgres(f"INSERT INTO t SELECT unnest(ARRAY[{keys}]::int[]), '2020-01-02'")
    assert words in nightly(status=1).log
    assert lines_in(out) == ["1"]


def test_a_run_that_could_not_print_its_value_may_be_repeated(decant, postgres, out):
    counted(postgres, "(1, 1)")
    nightly = Nightly(decant, postgres, *APPEND, last_value="0")
    nightly()
    (position,) = decant.folder.glob("_sqoop/out/*.position")
    # As a run leaves it that is killed after it has published.
    position.with_suffix(".position.unreported").touch()
    postgres("INSERT INTO t VALUES (2, 2)")
    nightly.last_value = "0"
    nightly()
    assert lines_in(out) == ["1,1", "2,2"]


@pytest.mark.parametrize("flags", [APPEND, MERGE])
def test_a_killed_run_leaves_the_folder_whole(decant, postgres, out, flags):
    postgres("CREATE TABLE t (id int PRIMARY KEY, n int, at timestamp)")
    fill = "INSERT INTO t SELECT n, n, '2020-01-01' FROM generate_series({}, {}) n"
    postgres(fill.format(1, 10))
    nightly = Nightly(decant, postgres, *flags, "--columns", "id")
    nightly()
    postgres(fill.format(11, 50_000))
    arguments = [
        *log_in(postgres),
        "--table",
        "t",
        "--target-dir",
        "out",
        "--columns",
        "id",
        *flags,
    ]
    arguments += ["--last-value", nightly.last_value]
    with decant.start("sqoop", "import", *arguments, env={"DECANT_BATCH_ROWS": "3"}) as run:
        wait_until(lambda: any(out.glob(".decant-*")) or run.poll() is not None)
        run.kill()
    assert run.returncode in (-signal.SIGKILL, 0)
    assert len(lines_in(out)) in (10, 50_000)
    nightly()
    assert sorted(map(int, lines_in(out))) == list(range(1, 50_001))
    assert not list(decant.folder.rglob(".decant-*"))


def test_two_runs_at_once_deliver_each_row_once(decant, postgres, out):
    counted(postgres, "(1, 1), (2, 2)")
    arguments = [
        *log_in(postgres),
        "--table",
        "t",
        "--target-dir",
        "out",
        *APPEND,
        "--last-value=0",
    ]
    with closing((gate := another_session(postgres)).connection):
        gate("BEGIN; LOCK TABLE t")
        with decant.start("sqoop", "import", *arguments) as first:
            wait_until(
                lambda: postgres(
                    "SELECT 1 FROM pg_locks WHERE relation = 't'::regclass AND NOT granted"
                )
            )
            with decant.start("sqoop", "import", *arguments) as second:
                said = os.read(second.stderr.fileno(), 4096)
                gate("COMMIT")
                assert b"Waiting for another run" in said
                assert (first.wait(), second.wait()) == (0, 0)
    assert lines_in(out) == ["1,1", "2,2"]


def test_a_source_whose_values_went_back_stops_the_import(decant, postgres, out):
    counted(postgres, "(1, 1), (9, 9)")
    nightly = Nightly(decant, postgres, *APPEND)
    nightly()
    postgres("TRUNCATE t; INSERT INTO t VALUES (2, 2)")
    log = nightly(status=1).log
    assert "went back from 9 to 2" in log
    assert "--last-value" in log
    assert lines_in(out) == ["1,1", "9,9"]


@pytest.mark.parametrize(
    ("text", "flags", "remedy"),
    [
        ("a,b", [], "--escaped-by"),
        ("a\nb", ["--validate"], "--escaped-by"),
        ('a"b', ["--enclosed-by", '"'], "--escaped-by"),
        ('"a', ["--optionally-enclosed-by", '"'], "--escaped-by"),
        ("null", [], "--null-string"),
        ("", ["--null-string", ""], "--null-string"),
    ],
)
def test_text_that_would_not_read_back_is_named(decant, postgres, out, text, flags, remedy):
    one_text(postgres, text)
    log = run_import(decant, postgres, *flags, status=1).log
    assert "(id = 7), column body" in log
    assert remedy in log
    assert not out.exists()


def test_a_failure_leaves_the_folder_that_was_to_be_deleted(decant, postgres):
    one_text(postgres, "a,b")
    decant.write("out/part-m-00000", "old\n")
    run_import(decant, postgres, "--delete-target-dir", status=1)
    assert parts_in(decant) == ["old\n"]


def test_hives_delimiters_go_only_when_asked(decant, postgres, out):
    one_text(postgres, "a\r\nb\1c")
    run_import(decant, postgres, "--hive-drop-import-delims")
    run_import(decant, postgres, "--hive-delims-replacement", "_", into="other")
    assert (lines_in(out)[1], lines_in(decant.folder / "other")[1]) == ("7,abc", "7,a__b_c")


def test_a_decimal_keeps_every_digit(decant, postgres):
    digits = "12345678901234567890.12345678901234567890"
    postgres(f"CREATE TABLE t AS SELECT {digits} AS amount")
    run_import(decant, postgres, "-m", 1, "--as-parquetfile")
    assert duckdb(decant, "FROM 'out/*.parquet'") == [(digits,)]


def with_parameter(decant, mysql, parameter):
    login = ["--connect", f"{jdbc(mysql)}?{parameter}", *log_in(mysql)[2:]]
    decant(
        "sqoop", "import", *login, "--table", "t", "-m1", "--target-dir=out", "--delete-target-dir"
    )
    return parts_in(decant)


def test_a_tinyint_above_one_is_not_true_unless_asked(decant, mysql):
    mysql("CREATE TABLE t (stars tinyint(1))")
    mysql("INSERT INTO t VALUES (1), (5)")
    assert "tinyInt1isBit=false" in run_import(decant, mysql, "-m", 1, status=1).log
    assert with_parameter(decant, mysql, "tinyInt1isBit=false") == ["1\n5\n"]
    assert with_parameter(decant, mysql, "tinyInt1isBit=true") == ["true\ntrue\n"]


def test_a_zero_date_is_not_null_unless_asked(decant, mysql):
    mysql("SET sql_mode = ''")
    mysql("CREATE TABLE t (day date)")
    mysql("INSERT INTO t VALUES ('0000-00-00')")
    assert "zeroDateTimeBehavior" in run_import(decant, mysql, "-m", 1, status=1).log
    assert with_parameter(decant, mysql, "zeroDateTimeBehavior=convertToNull") == ["null\n"]


@pytest.mark.parametrize("split", ["id", "day"])
def test_a_zero_date_is_named_by_its_row(decant, mysql, split):
    mysql("SET sql_mode = ''")
    mysql("CREATE TABLE t (id int PRIMARY KEY, day date)")
    mysql("INSERT INTO t VALUES (1, '2020-01-01'), (7, '0000-00-00')")
    log = run_import(decant, mysql, "--split-by", split, status=1).log
    assert 'id = 7, column "day"' in log


def test_a_time_that_the_clocks_skip_does_not_move(decant, postgres):
    postgres("CREATE TABLE t AS SELECT timestamp '2024-03-10 02:30' AS at")
    env = {"TZ": "America/New_York"}
    run_import(decant, postgres, "-m", 1, env=env)
    assert parts_in(decant) == ["2024-03-10 02:30:00.0\n"]
    flags = ["-m", 1, "--as-avrodatafile"]
    assert "TZ=UTC" in run_import(decant, postgres, *flags, into="a", env=env, status=1).log


@pytest.mark.parametrize("column", ["word", "share"])
def test_text_and_float_splits_hold_each_row_once(decant, mysql, out, column):
    mysql("CREATE TABLE t (id int, word varchar(9), share double)")
    mysql(
        "INSERT INTO t VALUES (1, 'a', 0.1), (2, 'B', 0.7), (3, 'é', 1e-9), "
        "(4, '', 0.3), (5, 'Z', 0.7)"
    )
    run_import(decant, mysql, "--split-by", column, "--columns", "id", "-m", 3)
    assert lines_in(out) == ["1", "2", "3", "4", "5"]


def test_all_parts_come_from_one_moment(decant, postgres, out):
    counted(postgres, "(1, 10), (2, 20)")
    query = "SELECT id, n FROM t, pg_advisory_xact_lock_shared(1) WHERE $CONDITIONS"
    arguments = [*log_in(postgres), "-e", query, "--split-by", "n", "-m", 2, "--target-dir", "out"]
    waiting = (
        "SELECT 1 FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event = 'advisory'"
    )
    postgres("SELECT pg_advisory_lock(1)")
    with decant.start("sqoop", "import", *arguments) as run:
        wait_until(lambda: postgres(waiting))
        postgres("UPDATE t SET n = 30 - n; SELECT pg_advisory_unlock(1)")
        assert run.wait() == 0
    assert lines_in(out) == ["1,10", "2,20"]


def test_columns_come_in_the_tables_order(decant, mysql):
    mysql("CREATE TABLE t (z int PRIMARY KEY, a int, m int)")
    mysql("INSERT INTO t VALUES (1, 2, 3)")
    run_import(decant, mysql)
    assert parts_in(decant) == ["1,2,3\n"]
