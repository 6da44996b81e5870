"""Job entries that count, find, empty and wait for tables."""

import pytest
from pipelines import on, steps


@pytest.fixture
def three(database):
    database("CREATE TABLE t (id integer)")
    database("INSERT INTO t VALUES (1), (2), (3)")
    return database


def succeeds(decant, *entries):
    status = decant.run({"entries": list(entries)}, status=None).status
    assert status in (0, 1)
    return status == 0


def test_counts_compare(decant, sqlite):
    sqlite("CREATE TABLE t AS SELECT 1 AS id")
    expected = {"=": "-y-", "<>": "y-y", "<": "--y", "<=": "-yy", ">": "y--", ">=": "yy-"}
    for test, outcomes in expected.items():
        checks = (on(sqlite, "check_row_count", table="t", test=test, count=n) for n in range(3))
        assert "".join("y" if succeeds(decant, check) else "-" for check in checks) == outcomes


@pytest.mark.parametrize("entry", ["check_row_count", "wait_for_rows"])
def test_a_querys_rows_reach_the_result(decant, three, entry):
    three("CREATE TABLE copied (id integer)")
    decant.write(
        "copy.yaml", steps({"rows_from_result": None}, on(three, "write_table", table="copied"))
    )
    query = on(three, entry, sql="SELECT id FROM t WHERE id > 1", test="=", count=2, add_rows=True)
    assert succeeds(decant, query, {"transformation": "copy.yaml"})
    assert three("SELECT id FROM copied ORDER BY id") == [(2,), (3,)]


def test_waiting_ends_when_the_time_is_up(decant, sqlite):
    sqlite("CREATE TABLE t (id integer)")
    assert not succeeds(decant, on(sqlite, "wait_for_rows", table="t", timeout=1))
    assert succeeds(
        decant, on(sqlite, "wait_for_rows", table="t", timeout=1, succeed_on_timeout=True)
    )


def test_waiting_outlasts_a_missing_table(decant, postgres):
    decant.write(
        "job.yaml", {"entries": [on(postgres, "wait_for_rows", table="t", interval=1, timeout=60)]}
    )
    with decant.start("run", "job.yaml") as run:
        assert any("Cannot count" in line for line in run.stderr)
        postgres("CREATE TABLE t AS SELECT 1 AS id")
        run.communicate()
    assert run.returncode == 0


def test_tables_and_connections_are_tested(decant, three):
    assert succeeds(
        decant, on(three, "table_exists", table="t"), {"check_connections": [three.url]}
    )
    assert not succeeds(decant, on(three, "table_exists", table="other"))


def test_a_database_that_is_not_there_fails_the_check(decant, postgres):
    assert not succeeds(decant, {"check_connections": [postgres.url + "_not", postgres.url]})


def test_a_missing_table_fails_but_the_others_are_emptied(decant, three):
    assert not succeeds(decant, on(three, "truncate", tables=["other", "t"]))
    assert three("SELECT * FROM t") == []


def test_rows_may_name_the_tables_to_empty(decant, three):
    names = on(three, "check_row_count", sql="SELECT 't'", add_rows=True)
    assert succeeds(decant, names, on(three, "truncate", from_rows=True))
    assert three("SELECT * FROM t") == []
