"""`decant verify` finds every difference and no other, and `--repair` mends them."""

import json
import random
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from harness import Database


@pytest.fixture
def shop(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as connection:
        shop = Database("sqlite:shop.db", connection)
        shop("CREATE TABLE t (id integer PRIMARY KEY, item text, price integer)")
        shop("INSERT INTO t VALUES (1, 'tea', 3), (2, 'jam', 5), (3, '', NULL)")
        yield shop


@pytest.fixture(params=["postgres", "mysql", "sqlite", "parquet", "csv", "jsonl"])
def target(request):
    """The words that name a target of each kind."""
    if request.param in ("parquet", "csv", "jsonl"):
        return ["lake", "--format", request.param]
    return [request.getfixturevalue(request.param).url]


def differences(decant, source, *target_and_flags):
    outcome = decant("verify", source.url, *target_and_flags, "--table", "t", status=None)
    assert "error" not in outcome.log.lower()
    assert outcome.status == (1 if outcome.out else 0)
    return [line.removeprefix("t: ") for line in outcome.out.splitlines()]


def test_a_deleted_row_is_reported_and_removed(decant, shop, target):
    decant(
        "copy",
        shop.url,
        *target,
        "--table",
        "t",
        "--incremental",
        "id",
        "--save",
        "job",
        "--save-password",
    )
    assert differences(decant, shop, *target) == []
    shop("DELETE FROM t WHERE id = 2")
    assert differences(decant, shop, *target) == ["extra id=2"]
    assert decant("saved", "verify", "job", "--repair").out == "t: extra id=2\n"
    decant("saved", "run", "job")
    assert differences(decant, shop, *target) == []


def test_each_kind_of_difference_is_listed_and_repaired(decant, shop, target):
    added = ["--add-column", "shop=north", "--load-time", "loaded"]
    decant("copy", shop.url, *target, "--table", "t", *added)
    shop("UPDATE t SET item = 'Tea', price = 4 WHERE id = 1")
    shop("UPDATE t SET item = NULL WHERE id = 3")
    shop("UPDATE t SET id = 10 WHERE id = 2")
    expected = ["changed id=1 (item, price)", "extra id=2", "changed id=3 (item)", "missing id=10"]
    assert differences(decant, shop, *target) == expected
    decant("verify", shop.url, *target, "--table", "t", *added, "--repair")
    decant("copy", *target[:1], "sqlite:shop.db", *target[1:], "--table", "t", "--into", "back")
    assert shop("SELECT id, item, price, shop FROM back ORDER BY id") == [
        (1, "Tea", 4, "north"),
        (3, None, None, "north"),
        (10, "jam", 5, "north"),
    ]


def test_a_copy_of_many_types_agrees(decant, postgres, target):
    postgres(
        """CREATE TABLE t (id integer PRIMARY KEY, exact numeric(30,4), single real, wide float8,
        flag boolean, day date, local timestamp, instant timestamptz, hour time, code char(5),
        words text, bytes bytea, ident uuid, doc jsonb)"""
    )
    postgres(
        """INSERT INTO t VALUES (1, 12345678901234567890123456.5, 0.1, 1e300, true, '0001-01-01',
        '2020-01-02 03:04:05.5', '9999-12-31 12:00+02', '12:00:00.5', 'a', '007', '\\x00ff',
        gen_random_uuid(), '{"b": [1.5, null], "aa": "x"}'),
        (2, -0.0100, -3e38, 0.1, false, '2020-02-29', '2020-01-02', now(), '00:00', '', '1.50', '',
        NULL, '1')"""
    )
    postgres("INSERT INTO t (id) VALUES (3)")
    target = [*target, "--into", "u"]
    decant("copy", postgres.url, *target, "--table", "t")
    assert differences(decant, postgres, *target) == []
    postgres(
        "UPDATE t SET exact = exact + 0.0001, local = local + '1 us', words = '7' WHERE id = 1"
    )
    assert differences(decant, postgres, *target) == ["changed id=1 (exact, local, words)"]


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ("1.50::numeric(5,2)", "1.5::float8", True),
        ("100::bigint", "100.00::numeric", True),
        ("9007199254740993", "9007199254740992::float8", False),
        ("-0.001", "'-1e-3'::text", True),
        ("0.1::real", "0.1::real::float8", True),
        ("'NaN'::float8", "'NaN'::numeric", True),
        ("true", "1", True),
        ("true", "2", False),
        ("'2020-01-02'::date", "'2020-01-02 00:00'::timestamp", True),
        ("'2020-01-02'::date", "'2020-01-02 00:00:01'::timestamp", False),
        ("'2020-01-02 01:00+01'::timestamptz", "'2020-01-02T00:00:00'::text", True),
        ("'a'::char(3)", "'a'::text", True),
        ("'a '::text", "'a'::text", False),
        ("'1.0'::text", "'1'::text", False),
        ("''::text", "NULL::text", False),
        ("0", "''::text", False),
    ],
)
def test_values_compare_by_meaning(decant, postgres, left, right, same):
    postgres(f"CREATE TABLE t AS SELECT {left} AS v")
    postgres(f"CREATE TABLE u AS SELECT {right} AS v")
    assert len(differences(decant, postgres, postgres.url, "--into", "u")) == (0 if same else 2)


def test_no_collation_is_trusted(decant, sqlite, mysql):
    sqlite("CREATE TABLE t (name text PRIMARY KEY)")
    sqlite("INSERT INTO t VALUES ('a'), ('B'), ('é'), ('z')")
    mysql("CREATE TABLE t (name varchar(9) PRIMARY KEY) COLLATE utf8mb4_general_ci")
    mysql("INSERT INTO t VALUES ('A'), ('B'), ('é'), ('z')")
    assert differences(decant, sqlite, mysql.url) == ['extra name="A"', 'missing name="a"']
    decant("verify", sqlite.url, mysql.url, "--table", "t", "--repair")
    assert mysql("SELECT name FROM t WHERE name = 'a'") == [("a",)]


def test_repeated_keys(decant, shop, database):
    database("CREATE TABLE t (id integer, item text, price integer)")
    for _ in range(2):
        decant("copy", shop.url, database.url, "--table", "t", "--mode", "append")
    assert (
        differences(decant, shop, database.url)[0]
        == "repeated id=1 (1 in the source, 2 in the target)"
    )
    back = decant(
        "verify", database.url, shop.url, "--table", "t", "--key", "id", "--repair", status=1
    )
    assert "the source repeats a key" in back.log
    part = decant("verify", shop.url, database.url, "t", "--columns", "id", "--repair", status=1)
    assert "would lose" in part.log
    decant("verify", shop.url, database.url, "--table", "t", "--repair")
    assert database("SELECT id FROM t ORDER BY id") == [(1,), (2,), (3,)]


def test_without_a_key_rows_are_counted(decant, sqlite):
    sqlite("CREATE TABLE t AS SELECT 'a' AS x, 'bc' AS y UNION ALL SELECT 'a', 'bc'")
    sqlite("CREATE TABLE u AS SELECT 'a' AS x, 'bc' AS y UNION ALL SELECT 'ab', 'c'")
    assert differences(decant, sqlite, sqlite.url, "--into", "u") == [
        'missing x="a", y="bc" (2 in the source, 1 in the target)',
        'extra x="ab", y="c"',
    ]
    log = decant("verify", sqlite.url, sqlite.url, "t", "--into", "u", "--repair", status=1).log
    assert "needs a key" in log


def test_a_missing_table_or_column_differs(decant, shop, target):
    assert differences(decant, shop, *target)[:2] == ["the target has no table t", "missing id=1"]
    decant("verify", shop.url, *target, "--table", "t", "--repair")
    shop("ALTER TABLE t ADD note text")
    assert differences(decant, shop, *target) == ["the target has no column note"]


def test_only_the_source_is_filtered(decant, shop, sqlite):
    decant("copy", shop.url, sqlite.url, "--table", "t")
    sqlite("UPDATE t SET price = 0")
    assert differences(decant, shop, sqlite.url, "--where", "id > 1", "--columns", "id,item") == [
        "extra id=1"
    ]


@pytest.mark.parametrize("flags", [None, [], ["--incremental", "seq", "--key", "id"]])
def test_a_repair_leaves_to_the_next_append_what_it_will_deliver(decant, postgres, sqlite, flags):
    decant.env["PGPASSWORD"] = urlsplit(postgres.url).password
    postgres("CREATE TABLE t (id integer PRIMARY KEY, seq integer)")
    postgres("INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL)")
    sqlite("CREATE TABLE t (id integer, seq integer)")
    decant(
        "copy", postgres.url, sqlite.url, "--table", "t", "--incremental", "seq", "--save", "job"
    )
    sqlite("DELETE FROM t WHERE id > 1")
    postgres("INSERT INTO t VALUES (4, 2), (5, 9), (6, NULL)")
    command = (
        ["verify", postgres.url, sqlite.url, "t", *flags] if flags else ["saved", "verify", "job"]
    )
    assert "Left 3 rows to the next run" in decant(*command, "--repair").log
    assert sqlite("SELECT id FROM t ORDER BY id") == [(1,), (2,), (3,)]
    decant("saved", "run", "job")
    decant("saved", "verify", "job")


def test_a_repair_of_a_merged_table_leaves_nothing(decant, shop, sqlite):
    decant("copy", shop.url, sqlite.url, "t", "--incremental", "id", "--key", "id")
    shop("INSERT INTO t VALUES (4, 'egg', 1)")
    decant("verify", shop.url, sqlite.url, "t", "--repair")
    assert differences(decant, shop, sqlite.url) == []


def test_a_repair_that_cannot_tell_what_an_append_will_deliver_is_refused(decant, shop, sqlite):
    decant("copy", shop.url, sqlite.url, "t", "--incremental", "id", "--where", "id <> 2")
    command = ["verify", shop.url, sqlite.url, "t", "--repair"]
    assert "appended to incrementally" in decant(*command, status=1).log
    decant(*command, "--mode", "merge")
    assert differences(decant, shop, sqlite.url) == []


def test_a_repair_keeps_the_columns_that_it_does_not_compare(decant, shop, target):
    decant("copy", shop.url, *target, "--table", "t")
    shop("UPDATE t SET item = 'new' WHERE id = 1")
    shop("INSERT INTO t VALUES (4, 'egg', 1)")
    decant("verify", shop.url, *target, "t", "--columns", "id,item", "--repair")
    assert differences(decant, shop, *target) == ["changed id=4 (price)"]


def test_deletes_are_repaired_in_an_order_that_foreign_keys_allow(decant, sqlite, postgres):
    for side in (sqlite, postgres):
        side("CREATE TABLE a (id integer PRIMARY KEY)")
        side("CREATE TABLE b (id integer PRIMARY KEY REFERENCES a)")
    postgres("INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)")
    decant("verify", sqlite.url, postgres.url, "--all", "--repair")
    assert postgres("SELECT * FROM a") == []


def test_a_large_table_in_little_memory(decant, sqlite):
    chance = random.Random(1)
    ids = chance.sample(range(-100_000, 100_000), 60_000)
    changed, missing = sorted(ids[:150]), sorted(ids[150:160])
    sqlite("BEGIN")
    sqlite("CREATE TABLE t (id integer, v text)")
    sqlite.connection.executemany("INSERT INTO t VALUES (?, 'same')", [(each,) for each in ids])
    sqlite(f"CREATE TABLE u AS SELECT * FROM t WHERE id NOT IN {tuple(missing)} ORDER BY id DESC")
    sqlite(f"UPDATE u SET v = 'other' WHERE id IN {tuple(changed)}")
    sqlite("COMMIT")
    command = [
        "verify",
        sqlite.url,
        sqlite.url,
        "t",
        "--into",
        "u",
        "--key",
        "id",
        "--memory",
        "256K",
    ]
    (table,) = json.loads(decant(*command, "--json", status=1).out)["tables"]
    assert (table["changed"], table["missing"], table["extra"]) == (150, 10, 0)
    listed = [(each["kind"], each["key"]["id"]) for each in table["differences"]]
    assert [key for kind, key in listed if kind == "changed"] == changed[:100]
    assert [key for kind, key in listed if kind == "missing"] == missing
    assert len(decant(*command, "--limit", "3", "--repair").out.splitlines()) == 6
    assert sqlite("SELECT count(*) FROM u WHERE v = 'same'") == [(60_000,)]
