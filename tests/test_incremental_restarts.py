"""An append that has lost its position, or whose key repeats, doubles and loses nothing."""

import pytest
from harness import Database
from incremental import TIME, Target, another_session, kind_of


@pytest.fixture(params=["database", "folder"])
def target(request, tmp_path):
    if request.param == "folder":
        return Target(tmp_path / "lake")
    return Target(another_session(Database(f"sqlite:{tmp_path}/target.db", None)))


def copier(decant, source, target, *flags):
    def run(*more, table="events", status=0):
        arguments = [source.url, target.url, f"--table={table}", "--into=events", *flags, *more]
        return decant("copy", *arguments, status=status).log

    return run


def fill(database, rows, table="events"):
    database(f"CREATE TABLE {table} (id integer, n integer)")
    database(f"INSERT INTO {table} VALUES {rows}")


@pytest.mark.parametrize("standing", ["start", "1"])
@pytest.mark.parametrize("cause", ["replace", "renaming"])
def test_a_standing_last_value_doubles_nothing(decant, sqlite, target, cause, standing):
    fill(sqlite, "(2, 2), (3, 3)")
    run = copier(decant, sqlite, target)
    run("--incremental=id", f"--last-value={standing}")
    table = "events" if cause == "replace" else "happenings"
    if cause == "replace":
        run("--mode=replace")
    else:
        sqlite("ALTER TABLE events RENAME TO happenings")
    sqlite(f"UPDATE {table} SET n = 0")
    sqlite(f"INSERT INTO {table} VALUES (4, 4)")
    log = run("--incremental=id", f"--last-value={standing}", table=table, status=1)
    assert "rows from after the last value, such as one with id = 2" in log
    run("--incremental=id", "--last-value=3", table=table)
    assert target.rows() == [(2, 2), (3, 3), (4, 4)]


def test_a_source_back_under_its_old_name_doubles_nothing(decant, sqlite, target):
    fill(sqlite, "(1, 1)")
    run = copier(decant, sqlite, target, "--incremental=id")
    run()
    sqlite("ALTER TABLE events RENAME TO standby")
    sqlite("INSERT INTO standby VALUES (2, 2)")
    run("--last-value=1", table="standby")
    sqlite("ALTER TABLE standby RENAME TO events")
    sqlite("INSERT INTO events VALUES (3, 3)")
    assert "another source went on from where this one had ended" in run(status=1)
    run("--last-value=2")
    run("--last-value=2")
    assert target.rows() == [(1, 1), (2, 2), (3, 3)]


def test_a_second_source_that_starts_further_on_stops_no_other(decant, sqlite, target):
    fill(sqlite, "(1, 1)")
    fill(sqlite, "(100, 0), (101, 0)", "others")
    run = copier(decant, sqlite, target, "--incremental=id")
    run()
    run("--last-value=100", table="others")
    sqlite("INSERT INTO events VALUES (2, 2)")
    run()
    assert target.rows() == [(1, 1), (2, 2), (101, 0)]


@pytest.mark.parametrize("into", ["postgres", "mysql", "sqlite", "csv"])
def test_a_time_is_found_however_the_target_keeps_it(decant, request, postgres, tmp_path, into):
    postgres(f"CREATE TABLE source (id integer, at {TIME[kind_of(postgres)]})")
    postgres("INSERT INTO source VALUES (1, '2024-01-01 10:00Z'), (2, '2024-01-01 10:00:00.5Z')")
    target = Target(tmp_path / "events.csv" if into == "csv" else request.getfixturevalue(into))
    run = copier(decant, postgres, target)
    run(table="source")
    append = ["--incremental=at", "--last-value"]
    assert "would double" in run(*append, "2024-01-01 10:00:00", table="source", status=1)
    assert "Copied 0 rows" in run(*append, "2024-01-01 10:00:00.5", table="source")


def test_a_replace_from_elsewhere_forgets_the_position(decant, sqlite, target):
    fill(sqlite, "(1, 1)")
    run = copier(decant, sqlite, target, "--incremental=id")
    run()
    sqlite("INSERT INTO events VALUES (2, 2)")
    decant.write("events.csv", "id,n\n1,1\n2,2\n")
    decant("copy", "events.csv", target.url, "--mode=replace")
    assert "no position" in run(status=1)
    assert target.rows() == [(1, 1), (2, 2)]


def test_several_sources_may_feed_one_table(decant, sqlite, target):
    run = copier(decant, sqlite, target, "--incremental=id", "--last-value=start")
    for table, rows in (("north", "(5, 1)"), ("south", "(5, 2)"), ("west", "(4, 3)")):
        fill(sqlite, rows, table)
    run("--add-column=shop=north", table="north")
    run("--add-column=shop=south", table="south")
    run(table="west")
    assert target.rows() == [(4, 3), (5, 1), (5, 2)]


def test_a_saved_job_goes_on_after_a_reset_but_doubles_no_null(decant, sqlite):
    fill(sqlite, "(1, 1), (NULL, 2)")
    target = Target(another_session(Database(f"sqlite:{decant.folder}/target.db", None)))
    run = copier(decant, sqlite, target)
    run("--incremental=id", "--last-value=0", "--save=job")
    run("--mode=replace")
    decant("saved", "run", "job", status=1)
    decant("saved", "reset", "job", "--to=1")
    assert "whose id is NULL" in decant("saved", "run", "job", status=1).log
    target.place("DELETE FROM events WHERE id IS NULL")
    decant("saved", "run", "job")
    assert target.rows() == [(None, 2), (1, 1)]


def test_a_step_does_not_start_again_after_a_renaming(decant, sqlite):
    fill(sqlite, "(1, 1), (2, 2)")
    sqlite("CREATE TABLE loaded (id integer, n integer)")

    def run(table, last_value, status=0):
        read = {"connection": sqlite.url, "table": table, "cursor": "id", "last_value": last_value}
        write = {"connection": sqlite.url, "table": "loaded"}
        steps = [{"incremental_input": read}, {"write_table": write}]
        return decant.run({"steps": steps}, status=status).log

    run("events", "0")
    sqlite("ALTER TABLE events RENAME TO happenings")
    sqlite("INSERT INTO happenings VALUES (3, 3)")
    assert "from the same last value" in run("happenings", "0", status=1)
    run("happenings", "2")
    assert Target(sqlite).rows(table="loaded") == [(1, 1), (2, 2), (3, 3)]


@pytest.fixture
def by_key(decant, sqlite, target):
    """An append by a key that repeats. The source gives the row with the lowest rowid first."""
    sqlite("CREATE TABLE events (id integer, n integer, k text)")
    run = copier(decant, sqlite, target, "--incremental=id", "--mode=append", "--key=k")

    def add(rowid, values):
        sqlite(f"INSERT INTO events (rowid, id, n, k) VALUES ({rowid}, {values})")

    return run, add


@pytest.mark.parametrize("cursor", ["5", "NULL"])
def test_of_two_rows_with_one_key_the_new_one_is_appended(by_key, target, cursor):
    run, add = by_key
    add(9, f"{cursor}, 1, 'a'")
    run()
    add(6, f"{cursor}, 2, 'a'")
    add(7, f"{cursor}, 1, 'a'")
    assert "Copied 2 rows" in run()
    assert "Copied 0 rows" in run()
    assert target.rows("n") == [(1,), (1,), (2,)]


def test_an_edited_row_is_known_by_its_key_unless_a_new_one_shares_it(by_key, sqlite, target):
    run, add = by_key
    add(9, "5, 1, 'a'")
    run()
    sqlite("UPDATE events SET n = 10")
    assert "Copied 0 rows" in run()
    sqlite("UPDATE events SET n = 100")
    add(8, "5, 2, 'a'")
    assert "the wrong one could be appended" in run(status=1)
    assert target.rows() == [(5, 1)]
