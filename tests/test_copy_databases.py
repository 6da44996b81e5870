"""What `decant copy` does to the tables of a database: making, extending, replacing and merging."""

import secrets
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from harness import Database


def copy(decant, source, target, *args, status=0, **options):
    return decant("copy", source.url, target.url, *args, status=status, **options)


def rows(database, table):
    return database(f"SELECT * FROM {table} ORDER BY 1")


@pytest.fixture
def source(tmp_path):
    """A SQLite file other than the target's."""
    with closing(sqlite3.connect(tmp_path / "source.db", isolation_level=None)) as connection:
        yield Database(f"sqlite:{tmp_path / 'source.db'}", connection)


def test_one_table_is_new_and_one_gained_a_column(decant, source, database):
    source("CREATE TABLE fresh (id integer PRIMARY KEY)")
    source('CREATE TABLE grown ("ID" integer, name text NOT NULL, twice integer)')
    source("INSERT INTO fresh VALUES (0)")
    source("INSERT INTO grown VALUES (2, '', 99)")
    database(
        "CREATE TABLE grown (id integer, own integer DEFAULT 7, "
        "twice integer GENERATED ALWAYS AS (id * 2) STORED)"
    )
    database("INSERT INTO grown (id) VALUES (1)")

    plan = copy(decant, source, database, "--all", "--mode", "append", "--dry-run").out
    assert "CREATE TABLE" in plan
    assert "ADD COLUMN" in plan
    assert rows(database, "grown") == [(1, 7, 2)]

    copy(decant, source, database, "--all", "--mode", "append")
    assert rows(database, "fresh") == [(0,)]
    assert rows(database, "grown") == [(1, 7, 2, None), (2, 7, 4, "")]


def test_a_column_of_another_kind_is_refused_with_the_ddl(decant, source, postgres):
    source("CREATE TABLE t (v timestamp)")
    postgres("CREATE TABLE t (v integer)")
    log = copy(decant, source, postgres, "--table", "t", "--dry-run", status=1).log
    assert 'ALTER TABLE "public"."t" ALTER COLUMN "v" TYPE timestamp' in log


@pytest.mark.parametrize("server", ["postgres", "mysql"])
def test_the_ddl_in_a_refusal_mends_it(decant, request, postgres, server):
    database = request.getfixturevalue(server)
    postgres("CREATE TABLE given AS SELECT 'longer'::varchar(20) v")
    database("CREATE TABLE t (v varchar(3))")
    log = copy(decant, postgres, database, "--table", "given", "--into", "t", status=1).log
    database("ALTER TABLE" + log.split("ALTER TABLE")[1].splitlines()[0])
    copy(decant, postgres, database, "--table", "given", "--into", "t")
    assert rows(database, "t") == [("longer",)]


def test_odd_names_stay_exact_and_are_found_in_any_case(decant, postgres, database):
    postgres(
        'CREATE SCHEMA "Sales"; CREATE TABLE "Sales"."Or`der ""x" ("a ""b`" int, "Select" int)'
    )
    postgres('INSERT INTO "Sales"."Or`der ""x" VALUES (1, 2), (3, 4)')
    table = ["--table", 'sales.or`der "X', "--into", "Put Here", "--where", '"Select" > 2 -- x']
    copy(decant, postgres, database, *table, "--columns", 'select,A "B`')
    table[3] = "PUT here"
    copy(decant, postgres, database, *table, "--mode", "append")
    name = "`Put Here`" if database.url.startswith("mysql") else '"Put Here"'
    assert rows(database, name) == [(4, 3), (4, 3)]


def test_a_query_is_copied(decant, database, source):
    database("CREATE TABLE t (id integer, name varchar(5))")
    database("INSERT INTO t VALUES (1, 'a'), (2, 'b')")
    query = "SELECT id * 2 AS twice, name FROM t WHERE id > 1; -- the end"
    copy(decant, database, source, "--query", query, "--into", "out")
    assert rows(source, "out") == [(4, "b")]


def test_a_replace_is_whole_or_nothing_and_keeps_views(decant, source, database):
    source("CREATE TABLE t (id integer PRIMARY KEY, v integer)")
    source("INSERT INTO t VALUES (1, 1), (2, 2), (30, -3)")
    database("CREATE TABLE t (id integer PRIMARY KEY, v integer CHECK (v > 0))")
    database("CREATE VIEW seen AS SELECT * FROM t")
    database("INSERT INTO t VALUES (9, 9)")

    for mode in ("replace", "merge", "append"):
        small = {"DECANT_BATCH_ROWS": "2"}
        log = copy(
            decant, source, database, "--table", "t", "--mode", mode, status=1, env=small
        ).log
        assert "row 3 (id = 30)" in log
        assert rows(database, "seen") == [(9, 9)]

    copy(decant, source, database, "--table", "t", "--mode", "replace", "--where", "v > 0")
    assert rows(database, "seen") == [(1, 1), (2, 2)]


def make_family(database):
    database("CREATE TABLE parent (id integer PRIMARY KEY)")
    database(
        "CREATE TABLE child (id integer PRIMARY KEY, parent integer, "
        "FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)"
    )


def test_tables_tied_by_foreign_keys_are_replaced_together(decant, source, database):
    for each, number in ((source, 2), (database, 1)):
        make_family(each)
        each(f"INSERT INTO parent VALUES ({number})")
        each(f"INSERT INTO child VALUES ({number}, {number})")

    log = copy(decant, source, database, "--table", "parent", "--mode", "replace", status=1).log
    assert "rows of child refer to it" in log
    assert rows(database, "child") == [(1, 1)]

    source("INSERT INTO child VALUES (3, 'no number')")
    copy(decant, source, database, "--all", "--mode", "replace", status=1)
    assert (rows(database, "parent"), rows(database, "child")) == ([(1,)], [(1, 1)])

    source("DELETE FROM child WHERE id = 3")
    copy(decant, source, database, "--all", "--mode", "replace")
    assert (rows(database, "parent"), rows(database, "child")) == ([(2,)], [(2, 2)])


@pytest.mark.parametrize("server", ["postgres", "mysql"])
def test_rows_may_refer_to_later_ones_but_not_to_none(decant, request, source, server):
    target = request.getfixturevalue(server)
    staff = "CREATE TABLE t (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES t (id))"
    source(staff)
    target(staff)
    source("INSERT INTO t VALUES (1, 2), (2, 3), (3, 1)")
    for mode in ("append", "replace", "merge"):
        copy(decant, source, target, "--table", "t", "--mode", mode, env={"DECANT_BATCH_ROWS": "1"})
        assert rows(target, "t") == rows(source, "t")
        source("UPDATE t SET boss = (SELECT max(id) + 1 FROM t) WHERE id = 1")
        source("INSERT INTO t SELECT max(id) + 1, NULL FROM t")

    source("INSERT INTO t VALUES (50, 404)")
    assert "404" in copy(decant, source, target, "--table", "t", "--mode", "replace", status=1).log
    assert len(rows(target, "t")) == 5


def test_a_merge_sees_every_change(decant, source, database):
    nocase = "COLLATE NOCASE" if database.url.startswith("sqlite") else ""
    source("CREATE TABLE t (n integer, k text, price text, v text)")
    database(
        f"CREATE TABLE t (n integer, k varchar(9) {nocase}, price decimal(5,2), v text {nocase})"
    )
    database(
        "INSERT INTO t VALUES (1, 'a', 1.5, 'x'), (2, 'b', 1, 'x'), (3, 'c', 1, NULL), "
        "(4, NULL, 1, 'old'), (7, 'kept', 1, 'x')"
    )
    source(
        "INSERT INTO t VALUES (1, 'a', '1.500', 'X'), (2, 'b', '1', 'x '), (3, 'c', '1.0', ''), "
        "(4, NULL, '1', 'new'), (5, 'A', '1.5', 'y'), (6, 'a ', '1.5', NULL)"
    )
    expected = [*source("SELECT n, k, v FROM t ORDER BY n"), (7, "kept", "x")]
    for _ in range(2):
        copy(decant, source, database, "--table", "t", "--mode", "merge", "--key", "k,price")
        assert database("SELECT n, k, v FROM t ORDER BY n") == expected


def test_a_repair_deletes_by_exact_keys(decant, source, database):
    source("CREATE TABLE t (k text, n integer, v integer)")
    source("INSERT INTO t VALUES ('a', 1, 1), ('b', 2, 2)")
    database("CREATE TABLE t (k varchar(5), n smallint, v integer)")
    database("INSERT INTO t VALUES ('a', 1, 1), ('A', 1, 7), ('b', 2, 8), ('a ', 1, 9)")
    flags = ["--table", "t", "--key", "k,n", "--repair"]
    decant("verify", source.url, database.url, *flags)
    assert rows(database, "t") == [("a", 1, 1), ("b", 2, 2)]


def test_a_merge_refuses_a_repeated_key(decant, source, database):
    source("CREATE TABLE t (k integer, v integer)")
    source("INSERT INTO t VALUES (5, 1), (6, 1), (5, 2)")
    log = copy(
        decant, source, database, "--table", "t", "--mode", "merge", "--key", "k", status=1
    ).log
    assert "row 3 (k = 5) has the same key as row 1" in log


def test_a_merge_never_takes_one_key_for_another(decant, source, mysql):
    source("CREATE TABLE t (k text PRIMARY KEY, v integer)")
    source("INSERT INTO t VALUES ('A', 2)")
    mysql("CREATE TABLE t (k varchar(5) PRIMARY KEY, v integer)")
    mysql("INSERT INTO t VALUES ('a', 1)")
    copy(decant, source, mysql, "--table", "t", "--mode", "merge", status=1)
    assert rows(mysql, "t") == [("a", 1)]

    # Here the source calls them one key too.
    mysql("CREATE TABLE alike LIKE t")
    mysql("INSERT INTO alike VALUES ('A', 3)")
    copy(decant, mysql, mysql, "--table", "alike", "--into", "t", "--mode", "merge")
    assert rows(mysql, "t") == [("A", 3)]


def test_counters_keep_the_sources_numbers(decant, source, postgres, mysql):
    source("CREATE TABLE t (id integer PRIMARY KEY, v integer)")
    source("INSERT INTO t VALUES (0, 1), (40, 2)")
    postgres("CREATE TABLE t (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v integer)")
    mysql("CREATE TABLE t (id integer AUTO_INCREMENT PRIMARY KEY, v integer)")
    for target in (postgres, mysql):
        for mode in ("append", "merge"):
            copy(decant, source, target, "--table", "t", "--mode", mode)
            assert rows(target, "t") == [(0, 1), (40, 2)]


def test_a_table_that_cannot_roll_back_is_refused(decant, source, mysql):
    source("CREATE TABLE t (id integer)")
    mysql("CREATE TABLE t (id integer) ENGINE=MyISAM")
    assert "ENGINE=InnoDB" in copy(decant, source, mysql, "--table", "t", status=1).log


def test_of_several_first_runs_at_once_one_loads(decant, postgres, database):
    postgres("CREATE VIEW slow AS SELECT 1 AS id FROM pg_sleep(0.3)")
    command = ("copy", postgres.url, database.url, "--table", "slow", "--into", "t")
    runs = [decant.start(*command) for _ in range(3)]
    logs = [run.communicate()[1] for run in runs]
    assert sorted(run.returncode for run in runs) == [0, 1, 1], logs
    assert sum("holds rows" in log for log in logs) == 2, logs
    assert rows(database, "t") == [(1,)]


def test_within_one_database(decant, database):
    database("CREATE TABLE a (id integer PRIMARY KEY, v text)")
    database(f"INSERT INTO a VALUES (1, '{'x' * 1000}')")
    # More than SQLite's cache holds.
    for power in range(13):
        database(f"INSERT INTO a SELECT id + {2**power}, v FROM a")
    for mode in ("append", "replace", "merge"):
        copy(decant, database, database, "--table", "a", "--into", "b", "--mode", mode)
        assert database("SELECT count(*) FROM b") == [(8192,)]

    query = ["--query", "SELECT * FROM b WHERE id < 3", "--into", "b", "--mode", "replace"]
    copy(decant, database, database, *query)
    assert database("SELECT count(*) FROM b") == [(2,)]

    onto_itself = ["--table", "a", "--into", "A", "--mode", "replace"]
    assert "itself" in copy(decant, database, database, *onto_itself, status=1).log
    assert database("SELECT count(*) FROM a") == [(8192,)]


def test_all_leaves_out_views_partitions_and_positions(decant, postgres, sqlite):
    postgres(
        "CREATE TABLE whole (id int) PARTITION BY LIST (id); "
        "CREATE TABLE part PARTITION OF whole DEFAULT; INSERT INTO whole VALUES (1); "
        "CREATE VIEW seen AS SELECT 1 AS a; CREATE TABLE decant_state (id int); "
        "CREATE SCHEMA other; CREATE TABLE other.far (id int)"
    )
    copy(decant, postgres, sqlite, "--all")
    assert sqlite("SELECT name FROM sqlite_schema ORDER BY 1") == [("far",), ("whole",)]
    assert rows(sqlite, "whole") == [(1,)]


@pytest.mark.parametrize("ids", [[1, 2, None], list(range(1, 11))])
def test_ranges_hold_each_row_once_with_only_select_granted(decant, postgres, sqlite, ids):
    postgres("CREATE TABLE t (id int, pad text); ALTER TABLE t ALTER pad SET STORAGE PLAIN")
    postgres("INSERT INTO t SELECT unnest(%s::int[]), repeat('x', 5000)", ids)
    url, user = urlsplit(postgres.url), "reader_" + secrets.token_hex(4)
    postgres(f"CREATE ROLE {user} LOGIN PASSWORD 'only-reads'; GRANT SELECT ON t TO {user}")
    reader = url._replace(netloc=f"{user}:only-reads@{url.hostname}:{url.port}").geturl()
    try:
        flags = ["--table", "t", "--parallel", "2", "--level", "detailed"]
        outcome = decant("copy", reader, sqlite.url, *flags, env={"DECANT_BATCH_ROWS": "1"})
    finally:
        postgres(f"DROP OWNED BY {user}; DROP ROLE {user}")
    assert "in 2 ranges" in outcome.log
    assert sqlite("SELECT id FROM t ORDER BY id NULLS LAST") == [(each,) for each in ids]


@pytest.mark.parametrize("change", ["INSERT INTO b VALUES (2)", "TRUNCATE b"])
def test_tables_are_read_as_of_one_moment(decant, postgres, sqlite, change):
    postgres("CREATE VIEW a AS SELECT 1 AS id FROM pg_advisory_xact_lock_shared(1)")
    postgres("CREATE TABLE b AS SELECT 1 AS id; SELECT pg_advisory_lock(1)")
    waiting = (
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
        "AND wait_event = 'advisory' AND application_name = 'decant reader'"
    )
    with decant.start("copy", postgres.url, sqlite.url, "--table", "a", "--table", "b") as run:
        run.wait_until(lambda: postgres(waiting))
        postgres(change)
        postgres("SELECT pg_advisory_unlock(1)")
        log = run.communicate()[1]
    if change.startswith("TRUNCATE"):
        assert (run.returncode, "was truncated" in log) == (1, True), log
    else:
        assert (run.returncode, rows(sqlite, "b")) == (0, [(1,)]), log


def test_many_tables_share_a_few_connections(decant, postgres):
    postgres("CREATE SCHEMA source")
    for i in range(30):
        postgres(f"CREATE VIEW source.t{i} AS SELECT pg_backend_pid() AS reader")
        postgres(f"CREATE TABLE t{i} (reader int, writer int DEFAULT pg_backend_pid())")
    copy(decant, postgres, postgres, *(f"--table=source.t{i}" for i in range(30)))
    readers, writers = zip(*(rows(postgres, f"t{i}")[0] for i in range(30)), strict=True)
    assert len(set(readers)) <= 5
    assert len(set(writers)) <= 5
