"""Insert/Update gives the result of working row by row, whichever way it works."""

import json
import random

import pytest
from harness import wait_until
from pipelines import numbers, on, rows, steps

ROW_BY_ROW = "row by row"


def test_inserts_updates_and_leaves_alone(decant, database):
    database("CREATE TABLE t (id integer, name varchar(9), born integer)")
    database("INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0)")
    data = [[1, "a", 5], [2, "B", 5], [3, "c", 5], [3, "d", 6]]
    fields = ["name", {"column": "born", "update": False}]
    upsert = on(database, "upsert", table="t", keys="id", fields=fields)
    outcome = decant.run(steps(rows("id integer, name string, born integer", data), upsert))
    assert database("SELECT * FROM t ORDER BY id") == [(1, "a", 0), (2, "B", 0), (3, "d", 5)]
    assert outcome.rows["upsert"] == data


@pytest.mark.parametrize(
    ("test", "changed"),
    [
        ("<", [1]),
        ("<=", [1, 2]),
        (">", [3, 4]),
        (">=", [2, 3, 4]),
        ("<>", [1, 3, 4]),
        ("between", [2, 3]),
        ("is_null", [None]),
        ("is_not_null", [1, 2, 3, 4]),
    ],
)
def test_other_key_tests(decant, database, test, changed):
    database("CREATE TABLE t (id integer, mark integer)")
    database("INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0), (NULL, 0)")
    key = {"column": "id", "field": "low", "test": test, "upper_field": "high"}
    source = rows("low integer, high integer, mark integer", [[2, 3, 1]])
    decant.run(steps(source, on(database, "upsert", table="t", keys=[key], fields="mark")))
    assert database("SELECT id FROM t WHERE mark = 1 ORDER BY id") == [(n,) for n in changed]


def create(database, table, extra=""):
    kind = database.url[0]
    serial = {"p": "serial", "m": "integer AUTO_INCREMENT"}.get(kind, "integer")
    collation = "COLLATE utf8mb4_general_ci" if kind == "m" else ""
    database(
        f"CREATE TABLE {table} (place {serial} PRIMARY KEY, code varchar(6) {collation},"
        f" part integer, amount decimal(8, 2), note varchar(9), day date, born integer{extra})"
    )


def random_row(dice, spread):
    def maybe(value):
        return None if dice.random() < 0.1 else value

    code = dice.choice(["k", "K", "é", "e"]) + str(dice.randrange(spread)) + dice.choice(["", " "])
    return [
        maybe(code),
        maybe(dice.randrange(2)),
        maybe(dice.choice(["1.5", "1.50", "2", "2.004"])),
        maybe(dice.choice(["a", "A", "a ", ""])),
        maybe(dice.choice(["2024-01-31", "2024-02-01"])),
        dice.randrange(10**6),
    ]


def both_ways(decant, database, data, keys, kettle=False, beside=None, **options):
    """Run on the tables `batch` and `single`, and check that the same comes of it."""
    source = rows(
        "code string, part integer, amount decimal, note string, day date, born integer", data
    )
    source["rows"]["fields"][4]["format"] = "yyyy-MM-dd"
    fields = ["code", "part", "amount", "note", "day", {"column": "born", "update": False}]
    # A test that every row passes keeps the second table from the batch path.
    always = {"column": "place", "test": "is_not_null"}
    results, logs = [], []
    for table, its_keys in [("batch", keys), ("single", [*keys, always])]:
        upsert = on(
            database,
            "upsert",
            "upsert",
            beside,
            table=table,
            keys=its_keys,
            fields=fields,
            **options,
        )
        more = [{"pass": None, "name": "bad"}] if beside else []
        outcome = decant.run(steps(source, upsert, *more, kettle=kettle), "--report", "report.json")
        report = json.loads((decant.folder / "report.json").read_text())
        counts = next(step for step in report["steps"] if step["name"] == "upsert")
        stored = database(f"SELECT * FROM {table} ORDER BY place")
        refused = [row[:6] for row in outcome.rows.get("bad", [])]
        results.append(([row[1:] for row in stored], refused, counts["output"], counts["updated"]))
        logs.append(outcome.log)
    assert results[0] == results[1]
    assert ROW_BY_ROW in logs[1]
    return logs[0], results[0]


@pytest.mark.parametrize("seed", range(6))
def test_batches_give_what_single_rows_give(decant, database, seed):
    dice = random.Random(seed)
    spread = dice.choice([3, 20, 200])
    present = [random_row(dice, spread) for _ in range(150)]
    marks = ", ".join(["?" if database.url[0] == "s" else "%s"] * 6)
    for table in ("batch", "single"):
        create(database, table)
        columns = "code, part, amount, note, day, born"
        for row in present:
            database(f"INSERT INTO {table} ({columns}) VALUES ({marks})", *row)
    keys = [{"column": name, "test": dice.choice(["=", "same"])} for name in ("code", "part")]
    data = [random_row(dice, spread) for _ in range(900)]
    log, (_, _, inserted, updated) = both_ways(
        decant, database, data, keys, kettle=seed % 2 == 1, insert_only=seed == 4
    )
    assert ROW_BY_ROW not in log
    assert inserted + updated > 0


def plain_rows(count):
    return [[f"k{n}", n, "1", f"n{n}", None, n] for n in range(count)]


def test_refused_rows_are_the_same_both_ways(decant, database):
    for table in ("batch", "single"):
        create(database, table, ", CHECK (amount < 5)")
    data = plain_rows(60) + plain_rows(60)
    data[7][2] = data[70][2] = "9"
    _, (stored, refused, _, _) = both_ways(
        decant, database, data, ["code"], beside={"on_error": "bad"}
    )
    assert [row[0] for row in refused] == ["k7", "k10"]
    assert len(stored) == 60


def test_a_unique_column_that_updates_change_keeps_the_order_of_rows(decant, database):
    for table in ("batch", "single"):
        create(database, table, ", UNIQUE (note)")
        database(f"INSERT INTO {table} (code, note) VALUES ('k50', 'n0')")
    # k0 asks for the note that k50 gives up only later.
    data, beside = plain_rows(60), {"on_error": "bad"}
    log, (_, refused, _, _) = both_ways(decant, database, data, ["code"], beside=beside)
    assert [row[0] for row in refused] == ["k0"]
    assert "unique index" in log


def test_a_key_that_its_column_rounds_is_never_found(decant, postgres):
    for table in ("batch", "single"):
        create(postgres, table)
    data = [[f"k{n}", n, "1.004", "a", None, n] for n in range(40)]
    assert len(both_ways(decant, postgres, data, ["amount"])[1][0]) == 40


def test_triggers_see_each_row_in_order(decant, sqlite):
    sqlite("CREATE TABLE t (id integer, mark integer DEFAULT 0)")
    sqlite("CREATE TRIGGER next AFTER INSERT ON t BEGIN INSERT INTO t VALUES (new.id + 1, 1); END")
    outcome = decant.run(steps(numbers(40), on(sqlite, "upsert", table="t", keys="id")))
    assert sqlite("SELECT * FROM t") == [(n, 1 - n % 2) for n in range(1, 41)]
    assert "it has triggers" in outcome.log


def test_single_rows_use_the_index_of_a_table_that_began_empty(decant, postgres):
    postgres("CREATE TABLE t (id integer PRIMARY KEY, v integer)")
    postgres("VACUUM ANALYZE t")
    source = [{"generate": 6000}, {"sequence": "id"}, {"sequence": "v", "name": "second"}]
    keys = ["id", {"column": "v", "test": "is_not_null"}]
    outcome = decant.run(steps(*source, on(postgres, "upsert", table="t", keys=keys)))
    assert "row by row" in outcome.log
    counts = "SELECT seq_tup_read FROM pg_stat_user_tables WHERE n_tup_ins = 6000"
    scanned = wait_until(lambda: postgres(counts))
    # Scans for every row would read 18 million.
    assert scanned[0][0] < 3_000_000
