"""What a run leaves in its databases when it fails, and what its steps see of each other."""

import signal
import sys

import psycopg
import pytest
from harness import ROOT, Database, wait_until
from pipelines import numbers, on, rows, steps

sys.path.insert(0, str(ROOT / "tools"))
import servers

OLD = [(0, "old")]


def make_table(database, name="t"):
    database(f"CREATE TABLE {name} (id integer PRIMARY KEY, name varchar(9))")
    database(f"INSERT INTO {name} VALUES (0, 'old')")
    return database


@pytest.fixture
def target(database):
    return make_table(database)


def ids(database, table="t"):
    return [row[0] for row in database(f"SELECT id FROM {table} ORDER BY id")]


def failure_after(row):
    """Steps that fail the run once this row has come through those above."""
    return [{"filter": f"id = {row}"}, {"abort": "on purpose"}]


def fails(decant, pipeline, *args, step, text):
    log = decant.run(pipeline, *args, status=1).log
    assert text in log
    assert "pipeline.yaml:" in log
    assert f'step "{step}"' in log
    return log


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("write_table", {"table": "t", "truncate": True, "commit_size": 10}),
        ("upsert", {"table": "t", "keys": "id", "commit_size": 10}),
        ("sql", {"sql": "INSERT INTO t (id) VALUES (?)", "each_row": True, "arguments": "id"}),
    ],
)
def test_another_steps_failure_undoes_the_writes(decant, target, kind, options):
    pipeline = steps(numbers(100), on(target, kind, **options), *failure_after(100))
    log = fails(decant, pipeline, step="abort", text="on purpose")
    assert target("SELECT * FROM t") == OLD
    assert "Not undone" not in log


@pytest.mark.parametrize(("kind", "options"), [("write_table", {}), ("upsert", {"keys": "id"})])
def test_a_missing_table_or_column_is_named(decant, target, kind, options):
    first = on(target, "write_table", "first", table="t", truncate=True, fields="id")
    source = rows("id integer, nane string", [[1, "a"]])
    for table, text in [("tt", "there is no table tt"), ("t", 'has no column "nane"')]:
        second = on(target, kind, "second", table=table, **options)
        log = fails(decant, steps(source, first, second), step="second", text=text)
        assert "help:" in log
        assert target("SELECT * FROM t") == OLD


def test_a_bad_value_is_blamed_on_its_own_step(decant, postgres):
    make_table(postgres)
    make_table(postgres, "other")
    pipeline = steps(
        rows("id integer, name string", [[1, "a"], [2, "far too long a name"]]),
        on(postgres, "write_table", "strict", table="t", truncate=True),
        on(postgres, "write_table", "easy", table="other", fields="id"),
    )
    fails(decant, pipeline, step="strict", text="too long")
    assert postgres("TABLE t") == postgres("TABLE other") == OLD


@pytest.mark.parametrize(("kind", "options"), [("write_table", {}), ("upsert", {"keys": "id"})])
def test_a_refused_row_undoes_the_others(decant, database, kind, options):
    database("CREATE TABLE t (id integer, CONSTRAINT small CHECK (id < 90))")
    pipeline = steps(numbers(100), on(database, kind, table="t", **options))
    fails(decant, pipeline, step=kind, text="small")
    assert ids(database) == []


def test_two_databases_commit_together_or_not_at_all(decant, postgres, mysql, sqlite):
    others = [make_table(mysql), make_table(sqlite)]
    postgres("CREATE TABLE t (id integer UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    postgres("INSERT INTO t VALUES (3)")
    writes = [on(each, "write_table", table="t") for each in [*others, postgres]]
    fails(decant, steps(numbers(3), *writes), step="write_table 3", text="duplicate key")
    assert [ids(each) for each in [*others, postgres]] == [[0], [0], [3]]
    decant.run(steps(numbers(2), *writes))
    assert [ids(each) for each in [*others, postgres]] == [[0, 1, 2], [0, 1, 2], [1, 2, 3]]


def endless_load(source, target):
    query = "SELECT generate_series(1, 2000000000) AS id"
    write = on(target, "write_table", table="t", truncate=True)
    return steps(on(source, "read_table", sql=query), write)


def is_running(database, pattern):
    return database(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'active'"
        " AND pid <> pg_backend_pid() AND query LIKE %s",
        pattern,
    )


def test_a_server_that_stops_mid_load(decant, postgres, sqlite):
    make_table(sqlite)
    server = servers.start_postgres()
    try:
        with psycopg.connect(server.url, autocommit=True) as connection:
            doomed = make_table(Database(server.url, connection))
            pipeline = endless_load(postgres, sqlite)
            pipeline["steps"].append(on(doomed, "write_table", "doomed", table="t"))
            with decant.start("run", decant.write("pipeline.yaml", pipeline)) as run:
                try:
                    wait_until(lambda: is_running(doomed, "COPY%FROM%"))
                    server.stop()
                    log = run.communicate(timeout=120)[1]
                finally:
                    run.kill()
    finally:
        server.stop()
    assert run.returncode == 1
    assert "pipeline.yaml:" in log
    assert 'step "doomed"' in log
    assert sqlite("SELECT * FROM t") == OLD


def test_ctrl_c_cancels_the_query_and_rolls_back(decant, postgres):
    make_table(postgres)
    slow = {"sql": "SELECT pg_sleep(900), ?", "parameters_from": "write", "each_row": True}
    pipeline = steps(
        numbers(3),
        on(postgres, "write_table", "write", table="t", truncate=True),
        on(postgres, "read_table", **slow),
        on(postgres, "read_table", sql="SELECT pg_sleep(901)"),
    )
    with decant.start("run", decant.write("pipeline.yaml", pipeline)) as run:
        try:
            wait_until(lambda: len(is_running(postgres, "%pg_sleep%")) == 2)
            run.send_signal(signal.SIGINT)
            run.communicate(timeout=120)
        finally:
            run.kill()
    assert run.returncode == 1
    wait_until(lambda: not is_running(postgres, "%pg_sleep%"))
    assert postgres("TABLE t") == OLD


def test_rejected_rows_survive_the_failure(decant, target):
    target("CREATE TABLE rejects (id integer, error text)")
    pipeline = steps(
        numbers(5, 0),
        on(target, "write_table", "load", {"on_error": "keep"}, table="t"),
        *failure_after(4),
        on(target, "write_table", "keep", table="rejects", fields=["id", "error"]),
    )
    log = fails(decant, pipeline, step="abort", text="on purpose")
    assert (ids(target), ids(target, "rejects")) == ([0], [0])
    assert 'Not undone: step "keep" committed 1 row to table rejects' in log


@pytest.mark.parametrize("kind", ["join_query", "read_table", "lookup_table", "script", "lookup"])
def test_a_load_is_undone_when_a_check_after_it_aborts(decant, target, kind):
    target("CREATE TABLE banned (id integer)")
    target("INSERT INTO banned VALUES (3)")
    query = "SELECT id FROM banned WHERE id = ?"
    check = {
        "join_query": [on(target, kind, sql=query, parameters="id")],
        "read_table": [on(target, kind, sql=query, parameters_from="load", each_row=True)],
        "lookup_table": [on(target, kind, table="banned", keys="id", drop_missing=True)],
        "script": [{"script": "trans_Status = id == 3 ? 0 : SKIP_TRANSFORMATION"}],
        "lookup": [numbers(1, name="other"), {"lookup": {"table": "load", "keys": "id"}}],
    }[kind]
    load = on(target, "write_table", "load", table="t")
    fails(decant, steps(numbers(5), load, *check, {"abort": "banned"}), step="abort", text="banned")
    assert target("SELECT * FROM t") == OLD


def test_rejected_rows_survive_in_a_namesake_of_the_loaded_table(decant, postgres):
    make_table(postgres)("CREATE SCHEMA errors; CREATE TABLE errors.t (id integer)")
    pipeline = steps(
        numbers(5, 0),
        on(postgres, "write_table", "load", {"on_error": "keep"}, table="t"),
        *failure_after(4),
        on(postgres, "write_table", "keep", table="errors.t", fields="id"),
    )
    fails(decant, pipeline, step="abort", text="on purpose")
    assert (ids(postgres), ids(postgres, "errors.t")) == ([0], [0])


def test_another_connection_to_the_database_sees_the_rows(decant, postgres):
    other = Database(make_table(postgres).url + "?application_name=other", None)
    read = {"sql": "SELECT id FROM t WHERE id = ?", "parameters_from": "write", "each_row": True}
    write = on(postgres, "write_table", "write", table="t", truncate=True)
    outcome = decant.run(steps(numbers(2), write, on(other, "read_table", **read)))
    assert outcome.rows["read_table"] == [[1], [2]]


def test_a_record_on_the_way_to_an_abort_survives_even_in_the_loaded_table(decant, target):
    pipeline = steps(
        numbers(5),
        on(target, "write_table", table="t"),
        {"filter": "id = 5"},
        {"constants": [{"name": "name", "value": "failed"}]},
        on(target, "upsert", table="t", keys="id"),
        {"abort": "on purpose"},
    )
    fails(decant, pipeline, step="abort", text="on purpose")
    assert target("SELECT * FROM t ORDER BY id") == [*OLD, (5, "failed")]


def test_insert_or_else_update_is_one_load(decant, target):
    load = [
        rows("id integer, name string", [[0, "new"], [1, "new"]]),
        on(target, "write_table", "insert", {"on_error": "update"}, table="t"),
    ]
    update = on(target, "upsert", "update", table="t", keys="id", fields="name")
    fails(decant, steps(*load, *failure_after(1), update), step="abort", text="on purpose")
    assert target("SELECT * FROM t") == OLD
    decant.run(steps(*load, update))
    assert target("SELECT name FROM t") == [("new",), ("new",)]


@pytest.mark.parametrize(("kind", "options"), [("write_table", {}), ("upsert", {"keys": "id"})])
def test_commit_kettle_keeps_the_whole_chunks(decant, database, kind, options):
    database("CREATE TABLE t (id integer, CONSTRAINT small CHECK (id <> 125))")
    pipeline = steps(numbers(200), on(database, kind, table="t", commit_size=50, **options))
    log = fails(decant, pipeline, "--commit", "kettle", step=kind, text="small")
    assert ids(database) == list(range(1, 101))
    assert f'Not undone: step "{kind}" committed 100 rows to table t' in log


def test_sql_that_runs_once_stays_unless_connections_are_unique(decant, target):
    load = [
        on(target, "sql", sql="UPDATE t SET name = 'marked'"),
        numbers(3),
        on(target, "write_table", table="t"),
        *failure_after(3),
    ]
    fails(decant, steps(*load, unique_connections=True), step="abort", text="on purpose")
    assert target("SELECT * FROM t") == OLD
    log = fails(decant, steps(*load), step="abort", text="on purpose")
    assert target("SELECT * FROM t") == [(0, "marked")]
    assert 'Not undone: step "sql" ran "UPDATE t' in log


def test_unique_connections_share_what_sql_made(decant, target):
    pipeline = steps(
        on(target, "sql", sql="CREATE TABLE made AS SELECT 7 AS id"),
        on(target, "read_table", table="made"),
        on(target, "write_table", table="t"),
        unique_connections=True,
    )
    decant.run(pipeline)
    assert ids(target) == [0, 7]


def test_myisam_is_listed_as_not_undone(decant, mysql):
    mysql("CREATE TABLE t (id integer) ENGINE = MyISAM")
    pipeline = steps(numbers(3), on(mysql, "write_table", table="t"), *failure_after(3))
    assert "cannot roll back" in fails(decant, pipeline, step="abort", text="on purpose")


@pytest.mark.parametrize("truncate", [False, True])
def test_a_table_can_be_loaded_from_itself(decant, database, truncate):
    database("CREATE TABLE t (id integer, pad varchar(200))")
    database(f"INSERT INTO t VALUES (1, '{'x' * 200}')")
    for _ in range(17):
        database("INSERT INTO t SELECT * FROM t")
    read = on(database, "read_table", sql="SELECT id + 1 AS id, pad FROM t")
    pipeline = steps(read, on(database, "write_table", table="t", truncate=truncate))
    decant("run", decant.write("pipeline.yaml", pipeline))
    counts = database("SELECT id, count(*) FROM t GROUP BY id ORDER BY id")
    assert counts == [(1, 2**17), (2, 2**17)][truncate:]


def test_later_steps_see_the_rows_and_are_undone_with_them(decant, target):
    each = {"each_row": True}
    mark = "UPDATE t SET name = 'seen' WHERE id = ?"
    load = [
        numbers(3),
        on(target, "write_table", table="t", truncate=True),
        on(target, "sql", "mark", sql=mark, arguments="id", **each),
        on(
            target, "read_table", sql="SELECT * FROM t WHERE id = ?", parameters_from="mark", **each
        ),
    ]
    fails(decant, steps(*load, *failure_after(3)), step="abort", text="on purpose")
    assert target("SELECT * FROM t") == OLD
    assert decant.run(steps(*load)).rows["read_table"] == [[n, "seen"] for n in (1, 2, 3)]


def test_opaque_sql_brings_commit_sizes_and_check_says_so(decant, postgres):
    make_table(postgres)
    postgres(
        "CREATE PROCEDURE mark(n bigint) BEGIN ATOMIC UPDATE t SET name = 'x' WHERE id = n; END"
    )
    pipeline = steps(
        numbers(5),
        on(postgres, "write_table", table="t", truncate=True, commit_size=2),
        on(postgres, "sql", "call", sql="CALL mark(?)", each_row=True, arguments="id"),
    )
    decant.run(pipeline)
    assert postgres("SELECT name FROM t") == [("x",)] * 5
    checked = decant("check", "pipeline.yaml", "--json").out
    assert "commits by its commit size, because the SQL of step" in checked


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_run_that_waits_on_itself_names_both_steps(decant, request, kind):
    database = make_table(request.getfixturevalue(kind))
    database("CREATE VIEW hidden AS SELECT * FROM t")
    # The second 1 is rejected, and its record waits for the first one's row behind the view.
    pipeline = steps(
        rows("id integer", [[1], [1]]),
        on(database, "write_table", "load", {"on_error": "keep"}, table="t"),
        on(database, "write_table", "keep", table="hidden", fields="id"),
    )
    log = decant.run(pipeline, status=1).log
    assert 'waiting on itself: step "keep" needs a lock that step "load" holds' in log
    assert database("SELECT * FROM t") == OLD
