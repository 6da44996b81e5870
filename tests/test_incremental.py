"""Each committed row is delivered once, whatever the writers and the runs do."""

import json
import re
import secrets
import shutil
import signal
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from harness import Database
from incremental import NOW, TIME, Target, another_session, create_events, kind_of


@pytest.fixture(params=["database", "folder"])
def target(request, tmp_path):
    if request.param == "folder":
        return Target(tmp_path / "lake")
    return Target(another_session(Database(f"sqlite:{tmp_path}/target.db", None)))


@pytest.fixture(params=["postgres", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def reader_url(server):
    """Of a user who may only read."""
    name, url = f"reader_{secrets.token_hex(4)}", urlsplit(server.url)
    if kind_of(server) == "postgresql":
        server(f"CREATE ROLE {name} LOGIN PASSWORD 'only-reads' IN ROLE pg_read_all_data")
    else:
        server(f"CREATE USER {name} IDENTIFIED BY 'only-reads'")
        server(f"GRANT SELECT ON {url.path[1:]}.* TO {name}")
    yield url._replace(netloc=f"{name}:only-reads@{url.hostname}:{url.port}").geturl()
    server(f"DROP USER {name}")


def copier(decant, source_url, target, *flags):
    """A function that runs the copy and returns the number of rows that it wrote."""

    def run(*more, status=0):
        run.log = decant(
            "copy", source_url, target.url, "--table=events", *flags, *more, status=status
        ).log
        return (
            int(re.search(r"Copied ([\d,]+) row", run.log)[1].replace(",", ""))
            if status == 0
            else None
        )

    return run


def state_size(target):
    return target.place("SELECT max(length(state)) FROM decant_state")[0][0]


@pytest.mark.parametrize(
    "flags", [["--incremental=id"], ["--incremental=at"], ["--incremental=at", "--mode=append"]]
)
def test_a_row_that_commits_late_arrives_once(decant, server, reader_url, target, flags):
    create_events(server)
    run = copier(decant, reader_url, target, *flags)
    late = another_session(server)
    with closing(late.connection):
        late("BEGIN")
        late("INSERT INTO events (n) VALUES (1)")
        server("INSERT INTO events (n) VALUES (2)")
        assert [run(), run()] == [1, 0]
        late("COMMIT")
    assert [run(), run()] == [1, 0]
    assert target.rows() == [(1, 1), (2, 2)]


def test_an_open_transaction_outlasts_the_lookback(decant, server, reader_url, tmp_path):
    create_events(server)
    target = Target(tmp_path / "lake")
    run = copier(decant, reader_url, target, "--incremental=at", "--lookback=0")
    late = another_session(server)
    with closing(late.connection):
        late("BEGIN")
        late("INSERT INTO events (n) VALUES (1)")
        server("INSERT INTO events (n) VALUES (2)")
        run()
        assert "still open" in run.log
        late("COMMIT")
    run()
    assert target.rows() == [(1, 1), (2, 2)]


@pytest.mark.parametrize("prepared", [False, True])
def test_postgres_waits_for_a_transaction_that_has_fixed_its_time(
    decant, postgres, tmp_path, prepared
):
    create_events(postgres)
    target = Target(tmp_path / "lake")
    run = copier(decant, postgres.url, target, "--incremental=at")
    late = another_session(postgres)
    name = secrets.token_hex(4)
    with closing(late.connection):
        late("BEGIN")
        late("SELECT now()")
        postgres("INSERT INTO events (n) VALUES (1)")
        run()
        assert "however late" in run.log
        late("INSERT INTO events (n) VALUES (2)")
        late(f"PREPARE TRANSACTION '{name}'" if prepared else "COMMIT")
    if prepared:
        try:
            assert run() == 0
        finally:
            postgres(f"COMMIT PREPARED '{name}'")
    assert run() == 1
    assert target.rows() == [(1, 1), (2, 2)]


def test_an_application_may_stamp_a_row_before_its_transaction(decant, postgres, tmp_path):
    create_events(postgres)
    target = Target(tmp_path / "lake")
    run = copier(decant, postgres.url, target, "--incremental=at")
    postgres("INSERT INTO events (n) VALUES (1)")
    run()
    postgres("INSERT INTO events (n, at) SELECT 2, at - interval '2 seconds' FROM events")
    assert run() == 1
    assert target.rows() == [(1, 1), (2, 2)]


def test_a_sequence_that_caches_gets_a_lookback(decant, postgres, tmp_path):
    postgres(
        "CREATE TABLE events "
        "(id bigint GENERATED ALWAYS AS IDENTITY (CACHE 20) PRIMARY KEY, n integer)"
    )
    target = Target(tmp_path / "lake")
    run = copier(decant, postgres.url, target, "--incremental=id")
    other = another_session(postgres)
    with closing(other.connection):
        other("INSERT INTO events (n) VALUES (1)")
        postgres("INSERT INTO events (n) VALUES (2)")
        run()
        other("INSERT INTO events (n) VALUES (3)")
    assert run() == 1
    assert target.rows() == [(1, 1), (2, 3), (21, 2)]


@pytest.mark.parametrize(
    ("key", "mode"), [("PRIMARY KEY", "merge"), ("PRIMARY KEY", "append"), ("", "append")]
)
def test_ties_and_nulls_arrive_once(decant, database, target, key, mode):
    database(
        f"CREATE TABLE events (id integer {key}, n integer, at {TIME[kind_of(database)]} NULL)"
    )
    run = copier(decant, database.url, target, "--incremental=at", f"--mode={mode}")
    database("INSERT INTO events VALUES (1, 1, '2024-01-01 10:00:00'), (2, 2, NULL)")
    assert [run(), run()] == [2, 0]
    database("INSERT INTO events VALUES (3, 3, '2024-01-01 10:00:00'), (4, 4, NULL)")
    assert [run(), run()] == [2, 0]
    assert target.rows() == [(1, 1), (2, 2), (3, 3), (4, 4)]
    if key:
        database("UPDATE events SET n = 20, at = '2024-02-01 10:00:00' WHERE id = 2")
        run()
        assert target.rows() == [(1, 1), (2, 20 if mode == "merge" else 2), (3, 3), (4, 4)]


def test_equal_rows_without_a_key_are_counted(decant, database, target):
    database("CREATE TABLE events (id integer, n integer)")
    run = copier(decant, database.url, target, "--incremental=id")
    for _ in range(3):
        database("INSERT INTO events VALUES (1, 1)")
        assert run() == 1
    assert target.rows() == [(1, 1)] * 3


def test_a_merge_sees_a_change_that_keeps_the_newest_cursor(decant, database, target):
    database("CREATE TABLE events (id integer PRIMARY KEY, n integer, at date)")
    database("INSERT INTO events VALUES (1, 1, '2024-01-01'), (2, 2, '2024-01-01')")
    run = copier(decant, database.url, target, "--incremental=at")
    run()
    database("UPDATE events SET n = 10 WHERE id = 1")
    assert [run(), run()] == [1, 0]
    assert target.rows() == [(1, 10), (2, 2)]


def test_a_row_dated_in_the_future_hides_nothing(decant, database, target):
    create_events(database)
    database("INSERT INTO events (n, at) VALUES (1, '2999-01-01 00:00:00')")
    run = copier(decant, database.url, target, "--incremental=at", "--lookback=0")
    for n in (2, 3):
        run()
        database(f"INSERT INTO events (n) VALUES ({n})")
    assert run() == 1
    assert target.rows() == [(1, 1), (2, 2), (3, 3)]


def test_sqlite_times_may_be_spelt_in_any_way(decant, sqlite, target):
    sqlite("CREATE TABLE events (id integer PRIMARY KEY, n integer, at timestamp)")
    run = copier(decant, sqlite.url, target, "--incremental=at", "--lookback=0")
    for n, at in enumerate(
        ["'2024-01-01T10:00:00'", "'2024-01-01 11:00:00'", 1704110400000, "'2024-01-02'"]
    ):
        sqlite(f"INSERT INTO events VALUES ({n}, {n}, {at})")
        assert run() == 1


def test_changes_made_while_a_run_reads_reach_the_next(decant, postgres, tmp_path):
    """A row that was read gets cursor 9, and one not yet read gets 10."""
    postgres(
        "CREATE TABLE events AS SELECT id, 0 AS n, id AS version FROM generate_series(1, 8) id"
    )
    postgres(
        "CREATE VIEW gated AS SELECT * FROM events WHERE id <> 5 OR current_query() LIKE '%DESC%' "
        "OR pg_advisory_xact_lock_shared(7)::text = ''"
    )
    target = Target(tmp_path / "lake")
    flags = [
        "copy",
        postgres.url,
        target.url,
        "--table=gated",
        "--incremental=version",
        "--key=id",
        "--lookback=0",
    ]
    postgres("SELECT pg_advisory_lock(7)")
    waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted"
    with decant.start(*flags) as process:
        process.wait_until(lambda: postgres(waiting))
        postgres("UPDATE events SET n = 1, version = 9 WHERE id = 1")
        postgres("UPDATE events SET n = 1, version = 10 WHERE id = 8")
        postgres("SELECT pg_advisory_unlock(7)")
        assert process.wait() == 0
    decant(*flags)
    assert target.rows(table="gated") == postgres("SELECT id, n FROM events ORDER BY id")


def test_a_bad_row_leaves_the_position_where_it_was(decant, sqlite, postgres):
    create_events(sqlite)
    postgres("CREATE TABLE events (id bigint PRIMARY KEY, n integer CHECK (n > 0), at timestamp)")
    run = copier(decant, sqlite.url, Target(postgres), "--incremental=id", "--key=id")
    sqlite("INSERT INTO events (n) VALUES (1)")
    run()
    before = postgres("SELECT * FROM decant_state")
    sqlite("INSERT INTO events (n) VALUES (2), (-3)")
    run(status=1)
    assert postgres("SELECT * FROM decant_state") == before
    sqlite("UPDATE events SET n = 3 WHERE id = 3")
    assert run() == 2
    assert Target(postgres).rows() == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("into", ["postgres", "mysql", "sqlite", "folder"])
def test_runs_at_once_double_nothing(decant, request, tmp_path, into):
    source = another_session(Database(f"sqlite:{tmp_path}/source.db", None))
    source("CREATE TABLE events (id integer, n integer)")
    target = Target(tmp_path / "lake" if into == "folder" else request.getfixturevalue(into))
    for turn in range(2):
        source(
            f"WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 5000) "
            f"INSERT INTO events SELECT i + {turn * 5000}, i FROM c"
        )
        runs = [
            decant.start("copy", source.url, target.url, "--table=events", "--incremental=id")
            for _ in range(4)
        ]
        logs = [process.communicate()[1] for process in runs]
        assert [process.returncode for process in runs] == [0] * 4, logs
    assert target.rows() == source("SELECT id, n FROM events ORDER BY id")


def test_a_kill_just_after_the_commit_doubles_nothing(decant, postgres, target):
    create_events(postgres)
    postgres("INSERT INTO events (n) SELECT generate_series(1, 1000)")
    flags = ["copy", postgres.url, target.url, "--table=events", "--incremental=id", "--save=job"]
    with decant.start(*flags) as process:
        for line in process.stderr:
            if "Copied" in line:
                process.send_signal(signal.SIGKILL)
    assert (
        "Copied 0 rows"
        in decant("saved", "run", "job", env={"PGPASSWORD": urlsplit(postgres.url).password}).log
    )
    assert len(target.rows()) == 1000


@pytest.mark.parametrize(
    "flags", [["--incremental=id"], ["--incremental=at"], ["--incremental=at", "--mode=append"]]
)
def test_state_stays_small_while_an_old_transaction_is_open(decant, postgres, sqlite, flags):
    create_events(postgres)
    target = Target(sqlite)
    run = copier(decant, postgres.url, target, *flags, "--lookback=0")
    old = another_session(postgres)
    with closing(old.connection):
        old("BEGIN")
        old("INSERT INTO events (n) VALUES (0)")
        postgres(
            "INSERT INTO events (n, at) "
            "SELECT n, clock_timestamp() FROM generate_series(1, 120000) n"
        )
        assert [run(), run()] == [120_000, 0]
        assert state_size(target) < 5000
        old("COMMIT")
    run()
    assert sqlite("SELECT count(*), count(DISTINCT id) FROM events") == [(120_001, 120_001)]
    assert run() == 0
    assert state_size(target) < 5000
    assert "sighting" not in sqlite("SELECT state FROM decant_state")[0][0]


def test_an_emptied_target_is_never_left_with_a_hole(decant, database, target):
    create_events(database)
    database("INSERT INTO events (n) VALUES (1)")
    run = copier(decant, database.url, target, "--incremental=id")
    run()
    if callable(target.place):
        target.place("DROP TABLE events")
    else:
        shutil.rmtree(target.place / "events")
    database("INSERT INTO events (n) VALUES (2)")
    run(status=1)
    assert "dropped or emptied" in run.log
    assert run("--if-emptied=reload") == 2


def test_a_source_that_was_filled_anew_is_noticed(decant, database, target):
    database("CREATE TABLE events (id integer PRIMARY KEY, n integer)")
    database("INSERT INTO events VALUES (1, 1), (2, 2), (3, 3)")
    run = copier(decant, database.url, target, "--incremental=id")
    run()
    database("DELETE FROM events WHERE id = 3")
    assert run() == 0
    database("DELETE FROM events")
    database("INSERT INTO events VALUES (1, 100)")
    run(status=1)
    assert "went back from 2 to 1" in run.log
    assert run("--mode=replace") == 1
    assert [run(), target.rows()] == [0, [(1, 100)]]


def test_an_append_needs_to_know_where_the_rows_of_the_target_end(decant, database, target):
    create_events(database)
    database("INSERT INTO events (n) VALUES (1), (2)")
    copier(decant, database.url, target)()
    database("INSERT INTO events (n) VALUES (3)")
    run = copier(decant, database.url, target, "--incremental=id")
    run(status=1)
    assert "--last-value" in run.log
    assert [run("--last-value=2"), run("--last-value=2"), run()] == [1, 0, 0]
    run("--where=n > 0", status=1)
    assert "another cursor, filter" in run.log


def test_a_last_value_that_stays_in_the_job_counts_only_once(decant, sqlite, target):
    create_events(sqlite)
    sqlite("INSERT INTO events (n) VALUES (1), (2)")
    copier(decant, sqlite.url, target)()
    sqlite("INSERT INTO events (n) VALUES (3)")
    run = copier(decant, sqlite.url, target, "--incremental=id", "--last-value=2")
    assert run() == 1
    run("--where=n > 0", status=1)
    assert "could double rows" in run.log
    assert [run("--mode=replace"), run()] == [3, 0]


def test_a_last_value_doubles_no_row_whose_cursor_is_null(decant, sqlite, target):
    sqlite("CREATE TABLE events (id integer, n integer)")
    sqlite("INSERT INTO events VALUES (1, 1), (NULL, 2)")
    copier(decant, sqlite.url, target)()
    run = copier(decant, sqlite.url, target, "--incremental=id")
    run("--last-value=1", status=1)
    assert "whose id is NULL" in run.log
    assert [run("--mode=replace"), run("--where=n > 0", "--last-value=1")] == [2, 0]


def test_a_source_that_is_empty_for_one_run_doubles_nothing(decant, database, target):
    database("CREATE TABLE events (id integer, n integer)")
    run = copier(decant, database.url, target, "--incremental=id")
    for expected in (2, 0):
        database("INSERT INTO events VALUES (1, 1), (NULL, 2)")
        assert run() == expected
        database("DELETE FROM events")
        assert run() == 0


@pytest.mark.parametrize("kind", ["datetime", "timestamp"])
@pytest.mark.parametrize("day", ["2020-01-10", "2020-07-10"])
def test_a_mysql_zone_west_of_ours_hides_no_row(decant, mysql, sqlite, kind, day):
    mysql(f"CREATE TABLE events (id integer PRIMARY KEY, at {kind})")
    url = mysql.url + "?serverTimezone=America/Los_Angeles"
    run = copier(decant, url, Target(sqlite), "--incremental=at", "--lookback=0")
    for row in range(3):
        mysql(f"INSERT INTO events VALUES ({row}, '{day} 10:0{row}:00')")
        assert run() == 1


def test_edits_stamped_in_a_zone_east_of_ours_are_no_sign_of_a_restore(decant, postgres, sqlite):
    postgres("CREATE TABLE events (id integer PRIMARY KEY, at timestamptz)")
    postgres(
        "INSERT INTO events SELECT n, now() - n * interval '1 hour' FROM generate_series(1, 300) n"
    )
    run = copier(decant, postgres.url, Target(sqlite), "--incremental=at")
    run()
    postgres("UPDATE events SET at = now() + interval '8 hours' WHERE id <= 250")
    assert [run(), run()] == [250, 0]


def test_the_lookback_holds_for_integers_that_lie_far_apart(decant, database, tmp_path):
    database("CREATE TABLE events (micros bigint)")
    database("INSERT INTO events VALUES (5000000), (9000000)")
    run = copier(decant, database.url, Target(tmp_path / "lake"), "--incremental=micros")
    run()
    database("INSERT INTO events VALUES (4000000), (8000000)")
    assert [run(), run()] == [2, 0]


def test_an_integer_settles_below_its_newest_rows(decant, database, tmp_path):
    database("CREATE TABLE digits (d bigint)")
    database("INSERT INTO digits VALUES " + ", ".join(f"({d})" for d in range(320)))
    database("CREATE TABLE events (micros bigint)")
    database("INSERT INTO events SELECT (a.d * 320 + b.d) * 1000 FROM digits a, digits b")
    report = tmp_path / "report.json"
    run = copier(decant, database.url, Target(tmp_path / "lake"), "--incremental=micros")
    assert [run(), run(f"--report={report}")] == [102_400, 0]
    assert json.loads(report.read_text())["tables"][0]["settled_value"] == "2400000"


def test_a_position_belongs_to_a_table_however_it_is_named(decant, postgres, sqlite):
    for schema, rows in (("public", "(1), (2)"), ("other", "(0), (3)")):
        postgres(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        postgres(f"CREATE TABLE {schema}.events (id integer)")
        postgres(f"INSERT INTO {schema}.events VALUES {rows}")
    flags = [sqlite.url, "--incremental=id", "--last-value=start"]
    decant("copy", postgres.url, *flags, "--table=events")
    decant("copy", postgres.url, *flags, "--table=public.events")
    decant("copy", postgres.url + "?currentSchema=other", *flags, "--table=events")
    assert sqlite("SELECT id FROM events ORDER BY id") == [(0,), (1,), (2,), (3,)]


def test_a_value_that_cannot_be_read_is_named_with_its_row(decant, mysql, sqlite):
    mysql("SET sql_mode = ''")
    mysql("CREATE TABLE events (id integer PRIMARY KEY, at datetime)")
    mysql("INSERT INTO events VALUES (7, '0000-00-00 12:00:00')")
    run = copier(decant, mysql.url, Target(sqlite), "--incremental=id")
    run(status=1)
    assert 'the row with id = 7, column "at"' in run.log


def test_a_last_value_in_the_future_is_refused(decant, sqlite, target):
    create_events(sqlite)
    run = copier(decant, sqlite.url, target, "--incremental=at")
    run("--last-value=2999-01-01", status=1)
    assert "lies in the future" in run.log


def test_a_gained_column_repeats_no_row(decant, database, target):
    database("CREATE TABLE events (id integer, n integer)")
    database("INSERT INTO events VALUES (1, 1)")
    run = copier(decant, database.url, target, "--incremental=id")
    run()
    database("ALTER TABLE events ADD COLUMN note varchar(9) DEFAULT 'x'")
    database("INSERT INTO events VALUES (1, 2, 'y')")
    assert [run(), run()] == [1, 0]


def test_a_step_keeps_the_guarantee_while_rows_are_reshaped(decant, server, database):
    create_events(server)
    database("CREATE TABLE doubled (id bigint, twice integer)")
    steps = [
        {"incremental_input": {"connection": server.url, "table": "events", "cursor": "id"}},
        {"calculate": [{"name": "twice", "function": "add", "a": "n", "b": "n"}]},
        {
            "write_table": {
                "connection": database.url,
                "table": "doubled",
                "fields": ["id", "twice"],
            }
        },
    ]
    late = another_session(server)
    with closing(late.connection):
        late("BEGIN")
        late("INSERT INTO events (n) VALUES (1)")
        server("INSERT INTO events (n) VALUES (2)")
        decant.run({"steps": steps})
        late("COMMIT")
    decant.run({"steps": [*steps, {"filter": "id > 0"}, "abort"]}, status=1)
    decant.run({"steps": steps})
    decant.run({"steps": steps})
    assert Target(database).rows("id, twice", "doubled") == [(1, 2), (2, 4)]
    assert len(decant("preview", "pipeline.yaml", "--step=calculate").out.splitlines()) == 4


def test_a_step_keeps_its_position_in_a_file_beside_files(decant, sqlite):
    create_events(sqlite)
    read = {
        "connection": sqlite.url,
        "sql": "SELECT id, n FROM events;",
        "cursor": "id",
        "position_file": "at",
    }
    steps = [{"incremental_input": read}, {"write_text": {"file": "out.csv", "append": True}}]
    for n in (1, 2):
        sqlite(f"INSERT INTO events (n, at) VALUES ({n}, {NOW['sqlite']})")
        decant.run({"steps": steps})
        decant.run({"steps": steps})
    assert (decant.folder / "out.csv").read_text() == "id,n\n1,1\n2,2\n"
    load = {"write_table": {"connection": sqlite.url, "table": "events"}}
    assert "could not commit together" in decant.run({"steps": [*steps, load]}, status=1).log


def test_check_points_from_a_hand_made_watermark_to_the_step(decant):
    query = {"read_table": {"connection": "sqlite:x.db", "sql": "SELECT MAX (day) AS day FROM t"}}
    decant.write("p.yaml", {"steps": [query, {"set_variables": [{"name": "DAY", "field": "day"}]}]})
    assert "incremental_input" in decant("check", "p.yaml").out
